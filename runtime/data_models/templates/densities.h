#pragma once

#include <span>

namespace sg::templates {

/// Densities see no correlation nearer to ±1 than this.
constexpr float greatest_correlation = 0.9999F;

/// A correlation s for which (1 + s) / 2 has a Beta distribution.
struct Beta {
  double a = 1;
  double b = 1;

  /// The symmetric one with this variance. It is exact for white noise.
  static Beta with_variance(double variance);
  /// By weighted moments, with a standard deviation of at least 0.03.
  static Beta fitted(std::span<const float> correlations, std::span<const float> weights);

  /// The log density is this + (a − 1) log(1 + s) + (b − 1) log(1 − s).
  [[nodiscard]] double log_constant() const;
  [[nodiscard]] double log_density(double s) const;
};

/// A correlation s for which atanh(s) has Student's t distribution.
struct Student {
  double centre = 0;
  double scale = 1;
  double freedom = 3;

  /// By maximum likelihood.
  static Student fitted(std::span<const float> correlations, double least_scale);

  /// The log density is this − (freedom + 1) / 2 × log(1 + t² / freedom) − log(1 − s²).
  [[nodiscard]] double log_constant() const;
  [[nodiscard]] double log_density(double s) const;
};

}  // namespace sg::templates
