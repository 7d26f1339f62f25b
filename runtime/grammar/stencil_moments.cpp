#include "runtime/grammar/stencil_moments.h"

#include <algorithm>
#include <cmath>

namespace sg {

const Moments& StencilMoments::of(const Stencil& stencil) {
  const auto [entry, is_new] = known_.try_emplace(&stencil);
  Moments& moments = entry->second;
  if (!is_new) return moments;
  double total = 0;
  for (const Stencil::Tap& tap : stencil.taps) total += tap.probability;
  if (total == 0) return moments;
  for (const auto& [offset, probability] : stencil.taps) {
    moments.distance += probability / total * std::hypot(offset[0], offset[1], offset[2]);
    for (int axis = 0; axis < 3; axis++) moments.mean[axis] += probability / total * offset[axis];
  }
  for (const auto& [offset, probability] : stencil.taps)
    for (int axis = 0; axis < 3; axis++) {
      const double from_mean = offset[axis] - moments.mean[axis];
      moments.variance[axis] += probability / total * from_mean * from_mean;
    }
  moments.spread = std::sqrt(std::ranges::max(moments.variance));
  return moments;
}

const Stencil::Tap* find_tap(const Stencil& stencil, const Offset& offset) {
  const auto zyx = [](const Offset& at) { return Offset{at[2], at[1], at[0]}; };
  const auto tap =
      std::ranges::lower_bound(stencil.taps, zyx(offset), {}, [&](const Stencil::Tap& t) { return zyx(t.offset); });
  return tap != stencil.taps.end() && tap->offset == offset ? &*tap : nullptr;
}

}  // namespace sg
