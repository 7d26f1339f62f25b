#include "runtime/data_models/weberized/duplicates.h"

#include <algorithm>
#include <cmath>

namespace sg::weberized {
namespace {

constexpr double like_areas = 3;  ///< The greatest ratio between two boxes round one object.

/// The share of the smaller one that the other covers. A much smaller better one cannot be the same object, so then
/// it is the share of the worse one.
double overlap(const Footprint& worse, const Footprint& better) {
  double shared = 1;
  for (const int axis : {0, 1}) {
    const double within =
        ((worse.size[axis] + better.size[axis]) / 2) - std::abs(worse.middle[axis] - better.middle[axis]);
    shared *= std::max(0.0, std::min({within, worse.size[axis], better.size[axis]}));
  }
  const double own = worse.size[0] * worse.size[1];
  const double other = better.size[0] * better.size[1];
  return shared / (own < like_areas * other ? std::min(own, other) : own);
}

}  // namespace

void mark_duplicates(std::vector<Footprint>& footprints, std::span<Proposal> proposals) {
  std::ranges::stable_sort(footprints, std::greater{},
                           [&](const Footprint& each) { return proposals[each.proposal].score; });
  std::multimap<double, const Footprint*> kept;  // By x, so that a search stays local.
  double widest = 0;
  for (const Footprint& own : footprints) {
    const double reach = (own.size[0] + widest) / 2;
    bool& duplicate = proposals[own.proposal].duplicate;
    duplicate = std::any_of(kept.lower_bound(own.middle[0] - reach), kept.upper_bound(own.middle[0] + reach),
                            [&](const auto& better) { return overlap(own, *better.second) > own.most_overlap; });
    if (duplicate) continue;
    kept.emplace(own.middle[0], &own);
    widest = std::max(widest, own.size[0]);
  }
}

}  // namespace sg::weberized
