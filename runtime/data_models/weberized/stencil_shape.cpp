#include "runtime/data_models/weberized/stencil_shape.h"

#include <algorithm>

namespace sg::weberized {

Rectangle reach_of(const Stencil& stencil) {
  const auto [left, right] =
      std::ranges::minmax(stencil.taps, {}, [](const Stencil::Tap& tap) { return tap.offset[0]; });
  return {left.offset[0], stencil.taps.front().offset[1], right.offset[0] + 1, stencil.taps.back().offset[1] + 1};
}

Offset middle_tap(const Stencil& stencil) {
  windows::Point mean{};
  for (const auto& [offset, probability] : stencil.taps)
    for (const int axis : {0, 1}) mean[axis] += probability * offset[axis];
  const auto squared_distance = [&](const Stencil::Tap& tap) {
    const double x = tap.offset[0] - mean[0];
    const double y = tap.offset[1] - mean[1];
    return (x * x) + (y * y);
  };
  return std::ranges::min(stencil.taps, {}, squared_distance).offset;
}

}  // namespace sg::weberized
