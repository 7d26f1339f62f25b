#include "runtime/inference/workspace.h"

#include <cmath>
#include <numbers>
#include <numeric>

namespace sg::bp {

double sum_of_lanes(const void* reals) {
  const auto* first = static_cast<const float*>(reals);
  return std::accumulate(first, first + lanes, 0.0);
}

double log_of_product(const std::byte* product) {
  const auto* fractions = reinterpret_cast<const double*>(product);
  const auto* powers = reinterpret_cast<const Word*>(fractions + lanes);
  double fraction = 1;
  Word power = 0;
  for (int lane = 0; lane < lanes; lane++) {
    fraction *= fractions[lane];
    power += powers[lane];
  }
  int gained = 0;
  fraction = std::frexp(fraction, &gained);
  return std::log(fraction) + static_cast<double>(power + gained) * std::numbers::ln2;
}

}  // namespace sg::bp
