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
  [[nodiscard]] bool heavier_than(const Tails& other) const { return inverse_freedom_ > other.inverse_freedom_; }

 private:
  double inverse_freedom_;
  std::vector<float> scores_;  ///< Of evenly spaced values from 0 on.
};

/// Statistics that depend on each other: S ~ N(0, K) under the null, and N(m, K) on the object. They are added one by
/// one, each as what the earlier ones do not predict, so K may be singular.
class Joint {
 public:
  /// `covariances` are with each earlier statistic, and then with itself.
  void add(std::span<const double> covariances, double value, double mean);
  /// Forgets all but the first ones.
  void truncate(std::size_t count);
  [[nodiscard]] std::size_t size() const { return rows_.size(); }

  /// With normal tails this is a·S - a·K·a / 2, where K·a = m.
  [[nodiscard]] double log_ratio(const Tails& tails) const;
  /// The root of a·K·a.
  [[nodiscard]] double strength() const;
  /// a / strength().
  [[nodiscard]] std::vector<double> coefficients() const;

 private:
  struct Row {
    double inverse = 0;  ///< Of the factor's diagonal; 0 for a statistic that adds nothing.
    double value = 0;
    double mean = 0;
    double product_sum = 0;  ///< Of value × mean, up to here.
    double square_sum = 0;   ///< Of mean².
  };
  std::vector<Row> rows_;
  std::vector<double> factor_;  ///< K's Cholesky factor below the diagonal, row by row.
};

}  // namespace sg::weberized
