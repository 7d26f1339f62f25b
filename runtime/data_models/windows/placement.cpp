#include "runtime/data_models/windows/placement.h"

#include <algorithm>
#include <cmath>

namespace sg::windows {

Lattice Placement::lattice() const {
  const double cosine = pitch * std::cos(angle);
  const double sine = pitch * std::sin(angle);
  return {.across = mirrored ? Point{-cosine, -sine} : Point{cosine, sine}, .down = {-sine, cosine}};
}

LatticeBlock covering_block(const std::array<double, 3>& extent, const Lattice& steps) {
  constexpr double snap = 1e-6;
  Point low{};
  Point high{};
  for (const Point& corner : {Point{extent[0], 0}, Point{0, extent[1]}, Point{extent[0], extent[1]}})
    for (const int axis : {0, 1}) {
      low[axis] = std::min(low[axis], std::floor(steps.locate(corner)[axis] + snap));
      high[axis] = std::max(high[axis], std::ceil(steps.locate(corner)[axis] - snap));
    }
  return {{steps.at(low[0], low[1]), steps.across, steps.down},
          static_cast<int>(high[0] - low[0]) + 1,
          static_cast<int>(high[1] - low[1]) + 1};
}

float interpolate(const ScoreMap& map, const Point& at) {
  const double x = std::clamp(at[0], 0.0, map.columns - 1.0);
  const double y = std::clamp(at[1], 0.0, map.rows - 1.0);
  const int left = static_cast<int>(x);
  const int top = static_cast<int>(y);
  const auto along = [&](int row) {
    return std::lerp(map.line(row)[left], map.line(row)[std::min(left + 1, map.columns - 1)], x - left);
  };
  return static_cast<float>(std::lerp(along(top), along(std::min(top + 1, map.rows - 1)), y - top));
}

}  // namespace sg::windows
