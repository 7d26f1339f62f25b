#include "runtime/data_models/templates/train.h"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "runtime/data_models/templates/em.h"

namespace sg::templates {
namespace {

constexpr int most_iterations = 20;
constexpr int rounds_with_poses = 2;
constexpr int iterations_a_round = 3;
constexpr double settled = 0.003;  ///< Of the mean log ratio.
constexpr int iterations_a_mask = 3;
constexpr double kept_a_mask = 0.85;

void add_drawing_tables(Mixture& mixture, const Examples& examples, const NullPatches& null) {
  const std::vector<int> offsets = examples.offsets(mixture.mask);
  std::vector<float> patch(offsets.size());
  std::vector<double> means;
  std::vector<double> deviations;
  for (std::size_t object = 0; object < examples.objects.size(); object++) {
    examples.cut(object, examples.labelled_pose(), offsets, patch.data());
    const Spread spread = spread_of(patch);
    means.push_back(spread.mean);
    deviations.push_back(spread.deviation);
  }
  mixture.brightness = median(means);
  mixture.contrast = median(deviations);
  mixture.texture = Texture::fitted({null.fitting.data(), static_cast<std::size_t>(null.fitting.size())}, mixture.shape,
                                    null.contrast.value_or(mixture.contrast));
}

Mixture learn(const Examples& examples, const std::string& name, const TrainingOptions& options) {
  const NullPatches null(examples);
  Em em(examples, null, options.parallel_for);
  const auto run = [&](std::string_view stage, int iterations) {
    double last = std::numeric_limits<double>::lowest();
    for (int i = 1; i <= iterations; i++) {
      const double log_ratio = em.iterate();
      options.progress(fmt::format("templates: {}, {}, iteration {}, log ratio {:.3f}", name, stage, i, log_ratio));
      if (log_ratio - last < settled * std::abs(log_ratio)) break;
      last = log_ratio;
    }
  };
  if (examples.poses() > 1) {
    // One template aligns the examples first, or else the components would be shifted copies of each other.
    run("aligning", most_iterations);
    for (int round = 0; round < rounds_with_poses; round++) {
      em.split();
      run("poses", iterations_a_round);
    }
    em.hold_poses();
  }
  em.split();
  run("mixture", most_iterations);
  for (int pixels = examples.recipe.shape.pixels(); pixels > examples.recipe.kept_pixels;) {
    pixels = std::max(static_cast<int>(kept_a_mask * pixels), examples.recipe.kept_pixels);
    em.narrow_mask(pixels);
    run(fmt::format("mask of {} pixels", pixels), iterations_a_mask);
  }
  options.progress(fmt::format("templates: {}, calibration", name));
  Mixture mixture = em.calibrated();
  add_drawing_tables(mixture, examples, null);
  return mixture;
}

}  // namespace

std::map<int, Weights> train(Training& training) {
  std::vector<Examples> examples = gather_examples(training);
  std::map<int, Weights> trained;
  for (std::size_t i = 0; i < examples.size(); i++) {
    Training::Subject& subject = training.subjects[i];
    const Mixture mixture = learn(examples[i], training.model.grammar->symbols[subject.symbol].name, training.options);
    trained[subject.symbol] = weights_from(mixture, Settings(subject.planes[0]));
    examples[i] = {};
  }
  return trained;
}

}  // namespace sg::templates
