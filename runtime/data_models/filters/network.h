#pragma once

#include "runtime/data_models/filters/bank.h"

namespace sg::filters {

/// From a bank's features to a log likelihood ratio, through one layer of rectified units.
struct Network {
  int features = 0;
  std::vector<float> hidden;  ///< For each unit, a weight for each feature and then a bias.
  std::vector<float> output;  ///< A weight for each unit, and then a bias.

  [[nodiscard]] int units() const { return static_cast<int>(output.size()) - 1; }
  /// One unit's activity, and the result, for every lane.
  void activate(int unit, std::span<const Lanes> inputs, Lanes& activity) const;
  void apply(std::span<const Lanes> inputs, Lanes& log_ratios) const;
};

/// Bricks that are on and bricks that are off, each drawn uniformly from its kind.
struct Examples {
  int features = 0;
  std::vector<float> values;  ///< [example, feature].
  std::vector<bool> on;
};

/// Logistic regression, less the examples' prior odds, so the ratios are calibrated. The same examples give the same
/// network. `progress` is called after each pass over them.
Network fit_network(Examples examples, int units, const std::function<void(int pass, int passes)>& progress);

}  // namespace sg::filters
