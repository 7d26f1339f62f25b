#include "runtime/data_models/weberized/joint.h"

#include <algorithm>
#include <cmath>

namespace sg::weberized {
namespace {

constexpr int scores_a_unit = 16;
constexpr int tabled_units = 64;

/// Shares of a statistic's variance that the earlier ones leave. Below the first it is dropped. Below the second its
/// mean is pulled towards what they predict, since a small error in it would otherwise count for a lot.
constexpr double negligible = 1e-4;
constexpr double trusted = 0.1;

std::size_t row_start(std::size_t row) { return ((row * row) - row) / 2; }

/// Beyond the table, the last step goes on.
template <class Number>
Number look_up(const std::vector<float>& scores, Number value) {
  const Number place = std::abs(value) * scores_a_unit;
  const int low = static_cast<int>(std::min<Number>(place, (scores_a_unit * tabled_units) - 1));
  return std::copysign(scores[low] + ((place - low) * (scores[low + 1] - scores[low])), value);
}

}  // namespace

Tails::Tails(double freedom) : inverse_freedom_(freedom > 0 ? 1 / freedom : 0) {
  for (int i = 0; i <= scores_a_unit * tabled_units; i++) {
    const double value = static_cast<double>(i) / scores_a_unit;
    // Wallace's approximation of Student's distribution by the normal.
    const auto student = [&] {
      return ((8 * freedom) + 1) / ((8 * freedom) + 3) * std::sqrt(freedom * std::log1p(value * value / (freedom - 2)));
    };
    scores_.push_back(static_cast<float>(freedom > 0 ? student() : value));
  }
}

double Tails::normal_score(double value) const { return look_up(scores_, value); }

void Tails::to_log_ratios(std::span<float> values, double strength) const {
  const auto mean = static_cast<float>(normal_score(strength));
  for (float& value : values) value = mean * (look_up(scores_, value) - (mean / 2));
}

void Joint::add(std::span<const double> covariances, double value, double mean) {
  const std::size_t count = size();
  double variance = covariances[count];
  factor_.resize(row_start(count + 1));
  double* own = factor_.data() + row_start(count);
  for (std::size_t i = 0; i < count; i++) {
    const double* other = factor_.data() + row_start(i);
    double rest = covariances[i];
    for (std::size_t j = 0; j < i; j++) rest -= own[j] * other[j];
    own[i] = rest * rows_[i].inverse;
    variance -= own[i] * own[i];
    value -= own[i] * rows_[i].value;
    mean -= own[i] * rows_[i].mean;
  }
  Row row = count > 0 ? Row{.product_sum = rows_.back().product_sum, .square_sum = rows_.back().square_sum} : Row{};
  if (variance > negligible * std::max(covariances[count], negligible)) {
    row.inverse = 1 / std::sqrt(variance);
    row.value = value * row.inverse;
    row.mean = mean * row.inverse * std::min(1.0, variance / (trusted * covariances[count]));
    row.product_sum += row.value * row.mean;
    row.square_sum += row.mean * row.mean;
  }
  rows_.push_back(row);
}

void Joint::truncate(std::size_t count) {
  rows_.resize(count);
  factor_.resize(row_start(count));
}

double Joint::strength() const { return rows_.empty() ? 0 : std::sqrt(rows_.back().square_sum); }

double Joint::log_ratio(const Tails& tails) const {
  const double length = strength();
  return length > 0 ? tails.log_ratio(rows_.back().product_sum / length, length) : 0;
}

std::vector<double> Joint::coefficients() const {
  std::vector<double> result(size());
  for (std::size_t i = strength() > 0 ? size() : 0; i-- > 0;) {
    double rest = rows_[i].mean / strength();
    for (std::size_t j = i + 1; j < size(); j++) rest -= factor_[row_start(j) + i] * result[j];
    result[i] = rest * rows_[i].inverse;
  }
  return result;
}

}  // namespace sg::weberized
