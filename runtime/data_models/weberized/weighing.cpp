#include "runtime/data_models/weberized/weighing.h"

#include <algorithm>
#include <cmath>

namespace sg::weberized {
namespace {

/// Shares of a statistic's variance that the earlier ones leave. Below the first it is dropped. Below the second its
/// mean is pulled towards what they predict, since a small error in it would otherwise count for a lot.
constexpr double negligible = 1e-4;
constexpr double reliable = 0.1;

std::size_t row_start(std::size_t row) { return ((row * row) - row) / 2; }

}  // namespace

void Weighing::add(std::span<const double> covariances, double mean, double trust) {
  const std::size_t count = rows_.size();
  double variance = covariances[count];
  factor_.resize(row_start(count + 1));
  double* own = factor_.data() + row_start(count);
  for (std::size_t i = 0; i < count; i++) {
    const double* other = factor_.data() + row_start(i);
    double rest = covariances[i];
    for (std::size_t j = 0; j < i; j++) rest -= own[j] * other[j];
    own[i] = rest * rows_[i].inverse;
    variance -= own[i] * own[i];
    mean -= own[i] * rows_[i].mean;
  }
  Row& row = rows_.emplace_back();
  if (!(variance > negligible * std::max(covariances[count], negligible))) return;
  row.inverse = 1 / std::sqrt(variance);
  row.mean = mean * row.inverse * std::min(1.0, variance / (reliable * covariances[count]));
  row.trusted_mean = trust * row.mean;
}

double Weighing::strength() const {
  double sum = 0;
  for (const Row& row : rows_) sum += row.trusted_mean * row.trusted_mean;
  return std::sqrt(sum);
}

std::vector<double> Weighing::weights() const {
  std::vector<double> result(rows_.size());
  for (std::size_t i = result.size(); i-- > 0;) {
    double rest = rows_[i].trusted_mean;
    for (std::size_t j = i + 1; j < result.size(); j++) rest -= factor_[row_start(j) + i] * result[j];
    result[i] = rest * rows_[i].inverse;
  }
  return result;
}

}  // namespace sg::weberized
