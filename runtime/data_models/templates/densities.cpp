#include "runtime/data_models/templates/densities.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <vector>

namespace sg::templates {
namespace {

constexpr double least_deviation = 0.03;
constexpr double greatest_mean = 0.99;
constexpr int reweightings = 6;

/// std::lgamma writes a global.
double log_gamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

double inside(double s) { return std::clamp<double>(s, -greatest_correlation, greatest_correlation); }

/// One EM step for the centre and the scale.
void reweigh(Student& student, std::span<const double> values, double least_scale) {
  double total = 0;
  double sum = 0;
  double squares = 0;
  for (const double value : values) {
    const double gap = value - student.centre;
    const double weight = 1 / ((student.freedom * student.scale * student.scale) + (gap * gap));
    total += weight;
    sum += weight * gap;
    squares += weight * gap * gap;
  }
  student.centre += sum / total;
  student.scale = std::sqrt(std::max((squares - (sum * sum / total)) / total, least_scale * least_scale));
}

double log_kernel(const Student& student, double value) {
  const double t = (value - student.centre) / student.scale;
  return -(student.freedom + 1) / 2 * std::log(1 + (t * t / student.freedom));
}

}  // namespace

Beta Beta::with_variance(double variance) { return {((1 / variance) - 1) / 2, ((1 / variance) - 1) / 2}; }

Beta Beta::fitted(std::span<const float> correlations, std::span<const float> weights) {
  double total = 0;
  double sum = 0;
  double squares = 0;
  for (std::size_t i = 0; i < correlations.size(); i++) {
    const double s = correlations[i];
    total += weights[i];
    sum += weights[i] * s;
    squares += weights[i] * s * s;
  }
  const double variance = std::max((squares - (sum * sum / total)) / total, least_deviation * least_deviation);
  const double mean = std::clamp(sum / total, -greatest_mean, greatest_mean);
  // Below 1, a parameter would make the density infinite at one end.
  const double count = ((1 - (mean * mean)) / variance) - 1;
  return {std::max(count * (1 + mean) / 2, 1.0), std::max(count * (1 - mean) / 2, 1.0)};
}

double Beta::log_constant() const {
  return log_gamma(a + b) - log_gamma(a) - log_gamma(b) - ((a + b - 1) * std::numbers::ln2);
}

double Beta::log_density(double s) const {
  return log_constant() + ((a - 1) * std::log1p(inside(s))) + ((b - 1) * std::log1p(-inside(s)));
}

Student Student::fitted(std::span<const float> correlations, double least_scale) {
  std::vector<double> values;
  for (const float s : correlations) values.push_back(std::atanh(inside(s)));
  Student student;
  Student best;
  double best_likelihood = std::numeric_limits<double>::lowest();
  for (const double freedom : {200, 60, 30, 20, 14, 10, 8, 6, 5, 4, 3}) {
    student.freedom = freedom;
    for (int i = 0; i < reweightings; i++) reweigh(student, values, least_scale);
    double likelihood = student.log_constant() * static_cast<double>(values.size());
    for (const double value : values) likelihood += log_kernel(student, value);
    if (likelihood < best_likelihood) break;
    best = student;
    best_likelihood = likelihood;
  }
  return best;
}

double Student::log_constant() const {
  return log_gamma((freedom + 1) / 2) - log_gamma(freedom / 2) -
         std::log(scale * std::sqrt(freedom * std::numbers::pi));
}

double Student::log_density(double s) const {
  return log_constant() + log_kernel(*this, std::atanh(inside(s))) - std::log1p(-inside(s) * inside(s));
}

}  // namespace sg::templates
