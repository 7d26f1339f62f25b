#include <fmt/core.h>

#include "compiler/codegen/jit.h"
#include "compiler/sgc/commands.h"
#include "compiler/sgc/dataset.h"
#include "compiler/sgc/memory.h"
#include "compiler/sgc/run_options.h"
#include "runtime/io/mpi_ranks.h"
#include "runtime/scoring/report.h"

namespace sgc {
namespace {

sg::EvaluationOptions settings_of(const EvalOptions& options) {
  sg::EvaluationOptions settings{.engine = engine_options(options.run), .ranks = sg::launched_ranks()};
  settings.infer = infer_options(options.run);
  settings.matching.within = options.within.value_or(settings.matching.within);
  settings.matching.iou = options.iou.value_or(settings.matching.iou);
  settings.threshold = options.threshold.value_or(settings.threshold);
  return settings;
}

}  // namespace

int run_command(const EvalOptions& options, const Console& console) {
  const sg::DatasetFiles& files = options.dataset.files;
  if (files.masks.empty() && files.labels.empty())
    throw UsageError("give ground truth: --mask SYMBOL=DIR or --labels FILE");
  const LoadedGrammar loaded(options.common);
  loaded.observer.require_ready();
  sg::EvaluationOptions settings = settings_of(options);
  const sg::Ranks& ranks = *settings.ranks;
  std::optional<sg::StagedFolder> folder;
  sg::on_first_rank(ranks, [&] { folder.emplace(options.output); });
  const sg::OpenedDataset opened = open_dataset(loaded, options.dataset, settings.engine.parallel_for, ranks, console);
  const auto& largest =
      std::ranges::max(opened.dataset.entries, {}, [](const auto& entry) { return entry.layout.samples(); });
  settings.engine.memory_limit = memory_for_engine(*loaded.model, {.layout = largest.layout}, options.run);

  sg::Evaluation evaluation;
  {
    Progress progress(console);
    settings.progress = [&](std::string_view status) {
      console.stop_if_interrupted();
      if (ranks.leads()) progress.update([&] { return std::string(status); });
    };
    evaluation = sg::evaluate_grammar(loaded.model, loaded.observer, opened.dataset, make_jit(), settings);
  }
  if (!folder) return exit_done;

  console.print(sg::evaluation_table(loaded.grammar(), evaluation));
  if (evaluation.unsettled > 0)
    console.warn(fmt::format("{} of the images did not converge; try a larger --max-sweeps", evaluation.unsettled));
  sg::write_evaluation(*folder, loaded.grammar(), evaluation, settings);
  folder->commit(canonical_files(opened));
  console.print(fmt::format("The scores and plots are in {}", options.output));
  return final_status(opened.left_out, opened.dataset.entries.size(), ranks, console);
}

}  // namespace sgc
