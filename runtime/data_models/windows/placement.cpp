#include "runtime/data_models/windows/placement.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace sg::windows {

Lattice Placement::lattice() const {
  const double cosine = pitch * std::cos(angle);
  const double sine = pitch * std::sin(angle);
  return {.across = mirrored ? Point{-cosine, -sine} : Point{cosine, sine}, .down = {-sine, cosine}};
}

Lattice Placement::lattice(const FeatureCache& cache) const {
  Lattice whole = lattice();
  whole.origin = {-cache.origin()[0], -cache.origin()[1]};
  return whole;
}

Needs Placement::needs(const ImageLayout& image, double detail, const Point& reach, double bytes_per_point) const {
  const double turned_room = angle == 0 ? 1 : 2;
  return {.reach = pitch * (angle == 0 ? std::max(reach[0], reach[1]) : std::hypot(reach[0], reach[1])),
          .halvings = halvings_for(image, detail),
          .survey_reach = 0,
          .features = fmt::format("lattice {:.9g} {:.9g} {} {}", pitch, angle, mirrored, bytes_per_point),
          .feature_bytes = turned_room * bytes_per_point * image.spacing[0] * image.spacing[1] / (pitch * pitch)};
}

LatticeBlock covering_block(const std::array<double, 3>& extent, const Lattice& steps) {
  constexpr double snap = 1e-6;
  Point low{INFINITY, INFINITY};
  Point high{-INFINITY, -INFINITY};
  for (const Point& corner : {Point{}, Point{extent[0], 0}, Point{0, extent[1]}, Point{extent[0], extent[1]}})
    for (const int axis : {0, 1}) {
      low[axis] = std::min(low[axis], std::floor(steps.locate(corner)[axis] + snap));
      high[axis] = std::max(high[axis], std::ceil(steps.locate(corner)[axis] - snap));
    }
  if (steps.upright() && steps.across[0] > 0)
    for (double& first : low) first = std::floor(first / block_alignment) * block_alignment;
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
