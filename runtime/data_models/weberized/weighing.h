#pragma once

#include <span>
#include <vector>

namespace sg::weberized {

/// Solves K·a = m for statistics with the covariance K and the means m. They are added one by one, each as what the
/// earlier ones do not predict, so K may be singular.
class Weighing {
 public:
  /// `covariances` are with each earlier statistic, and then with itself. Of the amount by which the mean
  /// differs from what the earlier ones predict, only the share `trust` counts.
  void add(std::span<const double> covariances, double mean, double trust = 1);
  [[nodiscard]] std::vector<double> weights() const;
  /// The root of a·K·a.
  [[nodiscard]] double strength() const;

 private:
  struct Row {
    double inverse = 0;  ///< Of the factor's diagonal; 0 for a statistic that adds nothing.
    double mean = 0;
    double trusted_mean = 0;
  };
  std::vector<Row> rows_;
  std::vector<double> factor_;  ///< K's Cholesky factor below the diagonal, row by row.
};

}  // namespace sg::weberized
