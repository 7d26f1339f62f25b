#include <fmt/core.h>

#include <numeric>
#include <utility>

#include "compiler/codegen/jit.h"
#include "compiler/sgc/commands.h"
#include "compiler/sgc/inputs.h"
#include "compiler/sgc/memory.h"
#include "compiler/sgc/run_options.h"
#include "runtime/io/file.h"
#include "runtime/io/mpi_ranks.h"
#include "runtime/io/posterior_files.h"
#include "runtime/scenes/batches.h"

namespace sgc {
namespace {

namespace fs = std::filesystem;

/// What the images of one command share: the kernels, the threads, and the session while their size stays the same.
class Batch {
 public:
  Batch(const InferOptions& options, const Console& console)
      : options_(options),
        console_(console),
        loaded_(options.common),
        loading_ms_(since_start_.ms()),
        inputs_(loaded_, options.input, options.common.size, console),
        engine_(engine_options(options.run)) {
    for (const std::string& text : options.givens) givens_.push_back(sg::parse_given(*loaded_.model, text));
    for (const std::string& text : options.questions) questions_.push_back(sg::parse_region(*loaded_.model, text));
  }

  int run() {
    const std::vector<Input>& inputs = inputs_.all();
    // Each rank does its own images, and then all share the tiles of those that were too large.
    const std::vector<double> outcomes =
        sg::sum_items(*ranks_, ranks_->count(), [&](std::size_t) { return run_own_images(); });
    release();
    std::size_t failures = 0;
    for (std::size_t i = 0; i < inputs.size(); i++)
      if (const auto outcome = static_cast<Outcome>(outcomes[i]); outcome != Outcome::Done)
        failures += outcome == Outcome::TooLarge && run_in_tiles(i) ? 0 : 1;
    if (!ranks_->leads()) return exit_done;  // A failure here would make mpirun stop the first rank's report.
    if (failures > 0 && inputs.size() > 1)
      console_.error(fmt::format("{} of {} images failed", failures, inputs.size()));
    if (failures < inputs.size()) console_.print(fmt::format("The results are in {}", options_.output));
    return failures > 0 ? exit_bad_input : exit_done;
  }

 private:
  enum class Outcome : std::uint8_t { Done, Failed, TooLarge };

  /// One image in hand, and a session that the next may use again.
  struct Lane {
    std::optional<sg::Session> session;
    sg::Image image;
    std::optional<sg::Evidence> evidence;
    sg::RunReport report;

    void clear() {
      image = {};
      evidence.reset();
      report = {};
    }
  };

  [[nodiscard]] std::string place_of(std::size_t index) const {
    return inputs_.all().size() > 1 ? fmt::format("[{}/{}] ", index + 1, inputs_.all().size()) : "";
  }
  [[nodiscard]] fs::path destination_of(const Input& input) const {
    return fs::path(options_.output) / (inputs_.all().size() > 1 ? input.name : "");
  }
  [[nodiscard]] sg::ParseOptions parse_options() const {
    return {.min_probability = options_.min_probability.value_or(sg::ParseOptions().min_probability)};
  }
  static std::string about(const Input& input, std::string_view message) {
    const bool named = input.path.empty() || message.find(input.path.string()) != std::string::npos;
    return named ? std::string(message) : fmt::format("{}: {}", input.path.string(), message);
  }

  /// Returns each image's outcome, with Done for those of other ranks.
  std::vector<double> run_own_images() {
    std::vector<double> outcomes(inputs_.all().size());
    for (std::size_t i = 0; i < outcomes.size(); i++) {
      if (!ranks_->owns(i)) continue;
      console_.stop_if_interrupted();
      outcomes[i] = static_cast<double>(run_one(i));
      read_ahead_.erase(i);
    }
    return outcomes;
  }

  /// A bad input fails its own image. A failure to write ends the batch, since it would fail every image.
  Outcome run_one(std::size_t index) {
    const Input& input = inputs_.all()[index];
    sg::StagedFolder folder(destination_of(input));
    const Lane* lane = nullptr;
    try {
      lane = &lanes_[batches_.finish(index, [&](std::size_t each, std::size_t own) { solve(each, lanes_[own]); })];
    } catch (const sg::TooLarge&) {
      return Outcome::TooLarge;
    } catch (const sg::Cancelled&) {
      throw;
    } catch (const sg::Error& error) {
      console_.error(about(input, error.what()));
      return Outcome::Failed;
    }
    const sg::Image& image = image_of(index, *lane);
    const sg::RunReport& report = lane->report;
    if (const std::string doubt = image.values.empty() ? "" : loaded_.observer.doubt(image.view()); !doubt.empty())
      console_.warn(about(input, doubt));
    const std::vector<sg::Object> objects =
        sg::write_posterior(folder, lane->session.value(), image.view(), parse_options(), report, engine_.parallel_for);
    console_.stop_if_interrupted();
    folder.commit(inputs_.files());
    print(place_of(index) + (input.path.empty() ? loaded_.size_text(image.layout) : input.name), report,
          loaded_.census(objects));
    return Outcome::Done;
  }

  /// Returns whether it was done. Every rank must call it.
  bool run_in_tiles(std::size_t index) try {
    const Input& input = inputs_.all()[index];
    sg::TiledJob job = inputs_.tiled(input);
    job.givens = givens_;
    job.questions = questions_;
    job.output = destination_of(input);
    const std::string name = place_of(index) + (input.path.empty() ? loaded_.size_text(job.layout) : input.name);
    std::optional<Progress> progress(std::in_place, console_);
    sg::TiledOptions options{kernels_, engine_, infer_options(options_.run), parse_options(), options_.overlap, ranks_};
    options.progress = [&](std::string_view status) {
      console_.stop_if_interrupted();
      if (ranks_->leads()) progress->update([&] { return fmt::format("{}: {}", name, status); });
    };
    options.warn = [&](std::string_view message) {
      progress.emplace(console_);  // Clears its line.
      console_.warn(about(input, message));
    };
    const sg::TiledResult result = sg::infer_in_tiles(job, options);
    progress.reset();
    if (ranks_->leads()) print(name, result.report, loaded_.census(result.counts));
    return true;
  } catch (const sg::Cancelled&) {
    throw;
  } catch (const sg::Error& error) {
    if (ranks_->leads()) console_.error(about(inputs_.all()[index], error.what()));
    return false;
  }

  /// Throws if the image cannot run whole.
  [[nodiscard]] sg::EngineOptions admit(const sg::ImageLayout& layout) const {
    const sg::Model& model = *loaded_.model;
    for (const sg::Given& given : givens_) sg::blocks_of(model, layout.extent(), given.region);
    for (const sg::Region& question : questions_) sg::blocks_of(model, layout.extent(), question);
    std::vector<int> planes(model.planes.size());
    std::iota(planes.begin(), planes.end(), 0);
    const sg::Workload work{layout,
                            !options_.input.images.empty(),
                            inputs_.evidence_symbols(),
                            givens_,
                            questions_,
                            sg::feature_bytes(loaded_.observer, planes, layout)};
    sg::EngineOptions engine = engine_;
    sg::within_memory([&] {
      sg::value_count({layout.channels, layout.samples()});
      engine.memory_limit = memory_for_engine(model, work, options_.run);
    });
    return engine;
  }

  void prepare_session(const sg::ImageLayout& layout, std::optional<sg::Session>& session) const {
    const sg::EngineOptions engine = admit(layout);
    const auto make = [&] { session.emplace(loaded_.model, layout.extent(), kernels_, engine); };
    // Only the engine knows what it needs on a GPU. Past the user's limit the image goes in tiles.
    const bool may_tile = engine.device == sg::Device::Cuda && engine.memory_limit > 0;
    if (!session || session->extent() != layout.extent()) may_tile ? sg::within_memory(make) : make();
    session->set_givens(givens_);
  }

  /// A GPU's batches depend on the images' sizes.
  sg::Extent read_ahead(std::size_t index) try {
    if (!read_ahead_.contains(index))
      read_ahead_.emplace(index, inputs_.read(inputs_.all()[index], [&](const auto& layout) { (void)admit(layout); }));
    return read_ahead_.at(index).layout.extent();
  } catch (const std::runtime_error&) {
    return {1, 1, 1};  // It fails again when its turn comes.
  }

  [[nodiscard]] const sg::Image& image_of(std::size_t index, const Lane& lane) const {
    return read_ahead_.contains(index) ? read_ahead_.at(index) : lane.image;
  }

  void solve(std::size_t index, Lane& lane) {
    const Input& input = inputs_.all()[index];
    lane.clear();
    if (read_ahead_.contains(index))
      prepare_session(read_ahead_.at(index).layout, lane.session);
    else
      lane.image = inputs_.read(input, [&](const sg::ImageLayout& layout) { prepare_session(layout, lane.session); });
    sg::Session& session = lane.session.value();
    const Stopwatch stopwatch;
    hand_evidence(
        lane.evidence.emplace(inputs_.evidence(input, image_of(index, lane), engine_.parallel_for, session.gpu())),
        session);
    lane.report.evidence_ms = stopwatch.ms();
    sg::within_memory([&] { infer(session, place_of(index) + input.name, lane.report); });
  }

  void release() {
    for (Lane& lane : lanes_) {
      lane.session.reset();
      lane.clear();
    }
  }

  void infer(sg::Session& session, const std::string& name, sg::RunReport& report) {
    Progress progress(console_);
    sg::InferOptions options = infer_options(options_.run);
    options.progress = [&](const sg::Summary& so_far) {
      const auto status = [&] {
        return fmt::format("{}{}sweep {}, residual {:.2g}", name, name.empty() ? "" : ": ", so_far.sweeps,
                           so_far.residual);
      };
      batches_.report([&] { progress.update(status); });
      return true;
    };
    report.summary = session.infer(options);
    report.summary.compile_ms += loading_ms_.exchange(0);
    for (std::size_t i = 0; i < questions_.size(); i++)
      report.answers.push_back({options_.questions[i], session.ask(questions_[i])});
  }

  void print(const std::string& name, const sg::RunReport& report, const std::string& census) const {
    const sg::Summary& summary = report.summary;
    console_.print(fmt::format("{}: {}; {}{} {}, {:.1f} ms", name, census,
                               report.tiles > 1 ? fmt::format("{} tiles of at most ", report.tiles) : "",
                               summary.sweeps, summary.sweeps == 1 ? "sweep" : "sweeps", summary.inference_ms));
    for (const sg::Answer& answer : report.answers)
      console_.print(fmt::format("P({}) = {:.6g}", answer.question, answer.probability));
    if (!summary.converged)
      console_.warn(
          fmt::format("{} did not converge (residual {:.2g}); try a larger --max-sweeps", name, summary.residual));
  }

  const InferOptions& options_;
  const Console& console_;
  Stopwatch since_start_;
  LoadedGrammar loaded_;
  std::atomic<double> loading_ms_;
  Inputs inputs_;
  sg::EngineOptions engine_;
  std::shared_ptr<const sg::Ranks> ranks_ = sg::launched_ranks();
  std::shared_ptr<sg::KernelSource> kernels_ = make_jit();
  std::vector<sg::Given> givens_;
  std::vector<sg::Region> questions_;
  std::array<Lane, sg::largest_batch> lanes_;
  std::map<std::size_t, sg::Image> read_ahead_;
  sg::Batches batches_{loaded_.model,
                       engine_,
                       {inputs_.all().size(), static_cast<std::size_t>(ranks_->count()),
                        [this](std::size_t index) { return read_ahead(index); }, [this] { release(); }}};
};

}  // namespace

int run_command(const InferOptions& options, const Console& console) { return Batch(options, console).run(); }

}  // namespace sgc
