#pragma once

#include "runtime/data_models/weberized/covariance.h"

namespace sg::weberized {

/// Turns the mean of some examples into the template that best tells it from the null.
class Whitener {
 public:
  /// The weights of one statistic, beyond which this would take minutes and gigabytes.
  static constexpr int most_weights = 8192;

  /// For patterns of this shape on these channels, within the reach of the null. `ridge` is the share of each variance
  /// that is added to it.
  Whitener(const Covariance& null, const Shape& shape, std::span<const int> channels, double ridge);
  ~Whitener();

  /// Weights whose correlation with the null has variance 1, or all 0 if the mean is.
  [[nodiscard]] std::vector<float> whiten(std::span<const float> mean) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sg::weberized
