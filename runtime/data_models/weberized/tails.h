#pragma once

#include <span>
#include <vector>

namespace sg::weberized {

/// The null distribution of a statistic whose variance is 1.
class Tails {
 public:
  static constexpr double least_freedom = 3;

  /// Student's t with so many degrees of freedom; 0 stands for the normal.
  explicit Tails(double freedom = 0);

  /// The point of the standard normal that has the same share of its distribution beyond it.
  [[nodiscard]] double normal_score(double value) const;
  /// For a statistic whose mean is `strength` on the object. Its mean under the null is 1.
  [[nodiscard]] double log_ratio(double value, double strength) const {
    const double mean = normal_score(strength);
    return mean * (normal_score(value) - (mean / 2));
  }
  /// Likewise for many, in single precision.
  void to_log_ratios(std::span<float> values, double strength) const;

 private:
  std::vector<float> scores_;  ///< Of evenly spaced values from 0 on.
};

}  // namespace sg::weberized
