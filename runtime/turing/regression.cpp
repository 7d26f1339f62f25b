#include "runtime/turing/regression.h"

#include <algorithm>
#include <cmath>

#include "runtime/turing/estimate.h"

namespace sg::turing {
namespace {

constexpr double ridge_scenes = 40;  ///< A prior that shrinks each effect, in training scenes.
constexpr int sweeps = 20;

SG_COUNTS_BITS int count_both(const Bits& a, const Bits& b) {
  int count = 0;
  for (std::size_t i = 0; i < a.size(); i++) count += std::popcount(a[i] & b[i]);
  return count;
}

}  // namespace

double regress_on_history(const Replay& replay, const Selection& selection, const Answers& answers) {
  const Frequency frequency = frequency_of(replay.population(), answers);
  if (frequency.scenes == 0) return frequency.yes;
  Bits scenes = answers.yes;
  for (std::size_t i = 0; i < scenes.size(); i++) scenes[i] |= answers.no[i];
  const double copies = count_both(scenes, scenes);

  std::vector<Bits> columns;
  std::vector<double> means;
  for (std::size_t entry = 0; entry < replay.entries().size(); entry++) {
    Bits column = scenes;
    for (std::size_t i = 0; i < column.size(); i++) column[i] &= replay.agreeing(entry)[selection.blocks[i]];
    const double mean = count_both(column, column) / copies;
    if (mean == 0 || mean == 1) continue;
    columns.push_back(std::move(column));
    means.push_back(mean);
  }
  const std::size_t count = columns.size();
  std::vector<double> covariance(count * count);
  std::vector<double> residual(count);
  for (std::size_t i = 0; i < count; i++) {
    residual[i] = (count_both(columns[i], answers.yes) / copies) - (means[i] * frequency.yes);
    for (std::size_t j = 0; j <= i; j++)
      covariance[(i * count) + j] = covariance[(j * count) + i] =
          (count_both(columns[i], columns[j]) / copies) - (means[i] * means[j]);
    covariance[(i * count) + i] += ridge_scenes / frequency.scenes;
  }
  // Gauss-Seidel, which the ridge makes converge quickly.
  double fit = frequency.yes;
  for (int sweep = 0; sweep < sweeps; sweep++) {
    for (std::size_t i = 0; i < count; i++) {
      const double step = residual[i] / covariance[(i * count) + i];
      for (std::size_t j = 0; j < count; j++) residual[j] -= step * covariance[(i * count) + j];
      fit += step * (1 - means[i]);
    }
  }
  return std::clamp(fit, 0.0, 1.0);
}

}  // namespace sg::turing
