#include "runtime/data_models/weberized/tails.h"

#include <algorithm>
#include <cmath>

namespace sg::weberized {
namespace {

constexpr int scores_a_unit = 16;
constexpr int tabled_units = 64;

/// Beyond the table, the last step goes on.
template <class Number>
Number look_up(const std::vector<float>& scores, Number value) {
  const Number place = std::abs(value) * scores_a_unit;
  const int low = static_cast<int>(std::min<Number>(place, (scores_a_unit * tabled_units) - 1));
  return std::copysign(scores[low] + ((place - low) * (scores[low + 1] - scores[low])), value);
}

}  // namespace

Tails::Tails(double freedom) {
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

}  // namespace sg::weberized
