#include "runtime/api/learned_handle.h"

#include "runtime/api/engine_handle.h"
#include "runtime/api/errors.h"

using namespace sg;
using namespace sg::abi;

namespace {

LearnOptions options_of(const sg_learn_options& plain, const std::vector<sg_iteration>& history) {
  if (plain.max_iterations < 0 || plain.max_sweeps < 1 || !(plain.tolerance >= 0) || !(plain.sweep_tolerance >= 0))
    throw Error("max_sweeps must be at least 1, and max_iterations and the tolerances at least 0");
  const auto progress = [plain, &history](std::string_view status) {
    if (plain.progress != nullptr &&
        plain.progress(plain.user, std::string(status).c_str(), history.data(), history.size()) == 0)
      throw Cancelled();
  };
  return {.max_iterations = plain.max_iterations,
          .tolerance = plain.tolerance,
          .infer = {.tolerance = plain.sweep_tolerance, .max_sweeps = plain.max_sweeps},
          .complete_labels = plain.complete_labels != 0,
          .engine = engine_options_of(plain.engine),
          .progress = progress};
}

}  // namespace

sg_learned::sg_learned(const sg_grammar& source, const Learner& learner, std::vector<sg_iteration> history)
    : grammar(learner.model()->grammar, {}, source.data_models, learner.weights_source(), source.kernels),
      sources(learner.sources()),
      numbers(learner.numbers()),
      iterations(std::move(history)) {
  const WeightsFile& trained = learner.checkpoint().weights;
  if (!trained.empty()) weights = format_weights(trained);
  for (const auto& [name, text] : sources) sources_for_c.push_back({name.c_str(), text.c_str()});
  for (const LearnedNumber& number : numbers)
    numbers_for_c.push_back({number.name.c_str(), number.before, number.after});
  info = {&grammar,
          learner.converged() ? 1 : 0,
          iterations.size(),
          iterations.data(),
          numbers.size(),
          numbers_for_c.data(),
          sources.size(),
          sources_for_c.data(),
          trained.empty() ? nullptr : weights.c_str()};
}

sg_learn_options sg_default_learn_options() {
  const LearnOptions defaults;
  return {defaults.max_iterations, defaults.tolerance, defaults.infer.tolerance, defaults.infer.max_sweeps};
}

sg_error* sg_grammar_learn(const sg_grammar* grammar, const sg_example* examples, size_t count,
                           const sg_learn_options* options, sg_learned** learned) {
  return guard([&] {
    sg_learned*& result = cleared(learned, "learned");
    const sg_grammar& source = *given(grammar, "grammar");
    std::vector<sg_iteration> history;
    const LearnOptions chosen = options_of(options != nullptr ? *options : sg_default_learn_options(), history);
    const std::shared_ptr<GpuArrays> gpu = gpu_arrays(*source.kernels, chosen.engine.device);
    Learner learner(source.model, dataset_of(source, given(examples, count, "examples"), gpu.get()), source.kernels,
                    source.data_models, source.weights, chosen);
    learner.start();
    while (!learner.finished()) {
      const Iteration& done = learner.iterate();
      history.push_back(
          {done.log_evidence, done.change, done.sweeps, done.unsettled, static_cast<int>(done.impossible.size())});
    }
    result = new sg_learned(source, learner, std::move(history));
  });
}

sg_error* sg_learned_describe(const sg_learned* learned, const sg_learned_info** info) {
  return guard([&] { *given(info, "info") = &given(learned, "learned")->info; });
}

void sg_learned_free(sg_learned* learned) { delete learned; }
