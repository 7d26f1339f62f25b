#include <fmt/core.h>

#include <utility>

#include "compiler/codegen/jit.h"
#include "compiler/sgc/commands.h"
#include "compiler/sgc/inputs.h"
#include "compiler/sgc/memory.h"
#include "compiler/sgc/run_options.h"
#include "runtime/io/file.h"
#include "runtime/io/mpi_ranks.h"
#include "runtime/io/posterior_files.h"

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
    const auto failures = static_cast<std::size_t>(
        sg::sum_items(*ranks_, ranks_->count(), [&](std::size_t) { return std::vector{run_own_images()}; })[0]);
    if (!ranks_->leads()) return exit_done;  // A failure here would make mpirun stop the first rank's report.
    if (failures > 0 && inputs.size() > 1)
      console_.error(fmt::format("{} of {} images failed", failures, inputs.size()));
    if (failures < inputs.size()) console_.print(fmt::format("The results are in {}", options_.output));
    return failures > 0 ? exit_bad_input : exit_done;
  }

 private:
  /// Returns how many failed.
  double run_own_images() {
    const std::vector<Input>& inputs = inputs_.all();
    double failures = 0;
    for (std::size_t i = 0; i < inputs.size(); i++) {
      if (!ranks_->owns(i)) continue;
      console_.stop_if_interrupted();
      const std::string place = inputs.size() > 1 ? fmt::format("[{}/{}] ", i + 1, inputs.size()) : "";
      if (!run_one(inputs[i], fs::path(options_.output) / (inputs.size() > 1 ? inputs[i].name : ""), place)) failures++;
    }
    return failures;
  }

  /// A bad input fails its own image. A failure to write ends the batch, since it would fail every image.
  bool run_one(const Input& input, const fs::path& destination, const std::string& place) {
    sg::StagedFolder folder(destination);
    sg::Image image;
    std::optional<sg::Evidence> evidence;
    sg::RunReport report;
    try {
      image = inputs_.read(input, [&](const sg::ImageLayout& layout) { prepare_session(layout); });
      const Stopwatch stopwatch;
      evidence.emplace(inputs_.evidence(input, image, engine_.parallel_for));
      report.evidence_ms = stopwatch.ms();
      infer(*evidence, place + input.name, report);
    } catch (const sg::Cancelled&) {
      throw;
    } catch (const sg::Error& error) {
      const bool named =
          input.path.empty() || std::string_view(error.what()).find(input.path.string()) != std::string::npos;
      console_.error(named ? error.what() : fmt::format("{}: {}", input.path.string(), error.what()));
      return false;
    }
    sg::ParseOptions parse_options;
    parse_options.min_probability = options_.min_probability.value_or(parse_options.min_probability);
    const std::vector<sg::Object> objects =
        sg::write_posterior(folder, *session_, image.view(), parse_options, report, engine_.parallel_for);
    console_.stop_if_interrupted();
    folder.commit(inputs_.files());
    print(place + (input.path.empty() ? loaded_.size_text(image.layout) : input.name), report, objects);
    return true;
  }

  void prepare_session(const sg::ImageLayout& layout) {
    for (const sg::Region& question : questions_) sg::blocks_of(*loaded_.model, layout.extent(), question);
    const Workload work{layout, !options_.input.images.empty(), inputs_.evidence_symbols(), givens_, questions_};
    const std::int64_t memory = memory_for_engine(*loaded_.model, work, options_.run.memory);
    if (!session_ || session_->extent() != layout.extent()) {
      session_.reset();
      sg::EngineOptions engine = engine_;
      engine.memory_limit = memory;
      session_.emplace(loaded_.model, layout.extent(), kernels_, engine);
    }
    session_->set_givens(givens_);
  }

  void infer(const sg::Evidence& evidence, const std::string& name, sg::RunReport& report) {
    hand_evidence(evidence, *session_);
    Progress progress(console_);
    sg::InferOptions options = infer_options(options_.run);
    options.progress = [&](const sg::Summary& so_far) {
      progress.update([&] {
        return fmt::format("{}{}sweep {}, residual {:.2g}", name, name.empty() ? "" : ": ", so_far.sweeps,
                           so_far.residual);
      });
      return true;
    };
    report.summary = session_->infer(options);
    report.summary.compile_ms += std::exchange(loading_ms_, 0);
    for (std::size_t i = 0; i < questions_.size(); i++)
      report.answers.push_back({options_.questions[i], session_->ask(questions_[i])});
  }

  void print(const std::string& name, const sg::RunReport& report, std::span<const sg::Object> objects) const {
    const sg::Summary& summary = report.summary;
    console_.print(fmt::format("{}: {}; {} {}, {:.1f} ms", name, loaded_.census(objects), summary.sweeps,
                               summary.sweeps == 1 ? "sweep" : "sweeps", summary.inference_ms));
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
  double loading_ms_;
  Inputs inputs_;
  sg::EngineOptions engine_;
  std::shared_ptr<const sg::Ranks> ranks_ = sg::launched_ranks();
  std::shared_ptr<sg::KernelSource> kernels_ = make_jit();
  std::vector<sg::Given> givens_;
  std::vector<sg::Region> questions_;
  std::optional<sg::Session> session_;
};

}  // namespace

int run_command(const InferOptions& options, const Console& console) { return Batch(options, console).run(); }

}  // namespace sgc
