#include <fmt/core.h>

#include <algorithm>

#include "compiler/api/learned_files.h"
#include "compiler/api/read_weights.h"
#include "compiler/codegen/jit.h"
#include "compiler/sgc/checkpoint_file.h"
#include "compiler/sgc/commands.h"
#include "compiler/sgc/dataset.h"
#include "compiler/sgc/run_options.h"
#include "runtime/io/file.h"
#include "runtime/io/mpi_ranks.h"
#include "runtime/io/plot.h"
#include "runtime/io/staged_folder.h"

namespace sgc {
namespace {

namespace fs = std::filesystem;

std::string learning_curve(std::span<const sg::Iteration> history) {
  sg::Plot plot{"Learning curve", {.label = "iteration", .whole_numbers = true}, {.label = "log evidence an image"}};
  sg::Plot::Line& line = plot.lines.emplace_back(sg::Plot::Line{.style = sg::Plot::Line::Style::Marked});
  for (const sg::Iteration& iteration : history)
    line.points.push_back({static_cast<double>(line.points.size() + 1), iteration.log_evidence});
  return sg::plot_svg(plot);
}

class Lesson {
 public:
  Lesson(const LearnOptions& options, const Console& console)
      : options_(options),
        console_(console),
        ranks_(sg::launched_ranks()),
        threads_(sg::thread_pool(options.threads)),
        output_(options.output),
        loaded_(options.common),
        inputs_(source_paths(loaded_.grammar())) {
    check_learned_name(loaded_.grammar(), output_);
  }

  int run() {
    sg::on_first_rank(*ranks_, [&] { const sg::StagedFolder writable(absolute(output_).parent_path()); });
    sg::OpenedDataset opened = open_dataset(loaded_, options_.dataset, threads_, *ranks_, console_);
    for (const fs::path& file : opened.files) protect(file);
    for (const sg::Dataset::Entry& entry : opened.dataset.entries) image_names_.push_back(entry.name);
    fingerprint_ = fingerprint(*loaded_.model, options_, opened.files);
    const auto read_used_weights = [this](const fs::path& path) {
      protect(path);
      return read_weights(path);
    };
    sg::Learner learner(loaded_.model, std::move(opened.dataset), make_jit(), sg::built_in_data_models(),
                        sg::parsing(read_used_weights), learn_options());
    for (const std::string& name : learner.held_params())
      warn(
          fmt::format("param {} stays as it is: only probabilities, normals and data-model arguments are fitted, and "
                      "nothing that decides which bricks and edges there are",
                      name));
    begin(learner);
    while (!learner.finished()) {
      const Stopwatch stopwatch;
      with_progress([&] { learner.iterate(); });
      report(learner.checkpoint().history.back(), learner.checkpoint().history.size(), stopwatch.ms());
      save(learner);
    }
    sg::on_first_rank(*ranks_, [&] { finish(learner); });
    return final_status(opened.left_out, image_names_.size(), *ranks_, console_);
  }

 private:
  [[nodiscard]] fs::path beside(const char* ending) const { return fs::path(output_).replace_extension(ending); }

  void protect(const fs::path& input) {
    std::error_code missing;
    if (const fs::path path = canonical(input, missing); !missing) inputs_.insert(path);
  }

  void print(std::string_view line) const {
    if (ranks_->leads()) console_.print(line);
  }
  void warn(std::string_view message) const {
    if (ranks_->leads()) console_.warn(message);
  }

  sg::LearnOptions learn_options() {
    sg::LearnOptions learn{
        .complete_labels = options_.complete_labels,
        .engine = {threads_, static_cast<std::int64_t>(options_.memory), device_named(options_.device)},
        .ranks = ranks_};
    learn.max_iterations = options_.iterations.value_or(learn.max_iterations);
    learn.tolerance = options_.tolerance.value_or(learn.tolerance);
    learn.infer.tolerance = options_.sweep_tolerance.value_or(learn.infer.tolerance);
    learn.infer.max_sweeps = options_.max_sweeps.value_or(learn.infer.max_sweeps);
    learn.progress = [this](std::string_view status) {
      console_.stop_if_interrupted();
      if (progress_ && ranks_->leads()) progress_->update([&] { return std::string(status); });
    };
    return learn;
  }

  void with_progress(const std::function<void()>& work) {
    progress_.emplace(console_);
    work();
    progress_.reset();
  }

  /// All ranks must have looked before the first one writes a new checkpoint.
  [[nodiscard]] std::optional<sg::Checkpoint> earlier_checkpoint(const fs::path& path) const {
    std::optional<sg::Checkpoint> checkpoint;
    const double found = sg::sum_items(*ranks_, ranks_->count(), [&](std::size_t) {
      if (!options_.restart) checkpoint = read_checkpoint(path, fingerprint_);
      return std::vector{checkpoint ? 1.0 : 0.0};
    })[0];
    return found == ranks_->count() ? checkpoint : std::nullopt;
  }

  void begin(sg::Learner& learner) {
    const fs::path path = beside(".checkpoint");
    if (auto checkpoint = earlier_checkpoint(path)) {
      print(fmt::format("Resuming after iteration {}, from {}", checkpoint->history.size(), path.string()));
      return learner.resume(std::move(*checkpoint));
    }
    if (std::error_code unreadable; !options_.restart && exists(path, unreadable))
      warn(fmt::format("{} is of another grammar, other files or other options; starting anew", path.string()));
    with_progress([&] { learner.start(); });
    for (const auto& [symbol, weights] : learner.checkpoint().weights)
      print(fmt::format("Trained {} ~ {}", symbol, weights.model));
    save(learner);
  }

  void save(const sg::Learner& learner) const {
    sg::on_first_rank(*ranks_, [&] {
      write_beside(output_, {{beside(".checkpoint").filename(), format_checkpoint(learner.checkpoint(), fingerprint_)}},
                   inputs_);
    });
  }

  void report(const sg::Iteration& iteration, std::size_t number, double ms) {
    const auto count = [](int images, const char* what) {
      return images > 0 ? fmt::format(", {} {}", images, what) : "";
    };
    print(fmt::format("iteration {}: log evidence {:.2f} an image, change {:.2g}; {:.1f} sweeps{}{}, {:.0f} ms", number,
                      iteration.log_evidence, iteration.change, iteration.sweeps,
                      count(iteration.unsettled, "unsettled"), count(iteration.wide, "in wide numbers"), ms));
    for (const std::size_t entry : iteration.impossible)
      if (impossible_.insert(entry).second)
        warn(fmt::format(
            "{} is left out while no scene explains it; a symbol that is on there may need a `root` above 0",
            image_names_[entry]));
  }

  void print_table(std::span<const sg::LearnedNumber> numbers) const {
    std::vector<std::string> places;
    std::size_t place_width = 4;
    std::size_t name_width = 6;
    for (const sg::LearnedNumber& number : numbers) {
      const auto& [name, text] = loaded_.grammar().files[number.span.file];
      const auto line = 1 + std::count(text.begin(), text.begin() + number.span.offset, '\n');
      places.push_back(number.span.file == 0 ? std::to_string(line)
                                             : fmt::format("{}:{}", fs::path(name).filename().string(), line));
      place_width = std::max(place_width, places.back().size());
      name_width = std::max(name_width, number.name.size());
    }
    const auto row = [&](std::string_view place, std::string_view name, std::string_view old, std::string_view now) {
      print(fmt::format("{:>{}}  {:<{}}  {:>10}  {:>10}", place, place_width, name, name_width, old, now));
    };
    if (!numbers.empty()) row("line", "number", "old", "new");
    for (std::size_t i = 0; i < numbers.size(); i++)
      row(places[i], numbers[i].name, fmt::format("{:.5g}", numbers[i].before), numbers[i].text);
  }

  void finish(const sg::Learner& learner) const {
    const std::vector<sg::Iteration>& history = learner.checkpoint().history;
    Texts texts = learned_files(*learner.model()->grammar, learner.sources(), learner.weights_source(), output_);
    if (!history.empty()) texts[beside(".learning.svg").filename()] = learning_curve(history);
    write_beside(output_, texts, inputs_);
    std::error_code ignored;
    remove(beside(".checkpoint"), ignored);
    if (!history.empty()) print_table(learner.numbers());
    if (!history.empty() && !learner.converged())
      warn(fmt::format("the numbers were still changing by {:.2g} at iteration {}; learn from {} to go on",
                       history.back().change, history.size(), output_.string()));
    for (const auto& [name, text] : texts) print("Wrote " + (output_.parent_path() / name).string());
  }

  const LearnOptions& options_;
  const Console& console_;
  std::shared_ptr<const sg::Ranks> ranks_;
  sg::ParallelFor threads_;
  fs::path output_;
  LoadedGrammar loaded_;
  std::set<fs::path> inputs_;  ///< Which no result may replace.
  std::vector<std::string> image_names_;
  std::set<std::size_t> impossible_;
  std::string fingerprint_;
  std::optional<Progress> progress_;
};

}  // namespace

int run_command(const LearnOptions& options, const Console& console) { return Lesson(options, console).run(); }

}  // namespace sgc
