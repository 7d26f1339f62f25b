#pragma once

#include <algorithm>
#include <vector>

#include "runtime/grammar/grid.h"

namespace sg::bp {

inline Offset operator+(const Offset& a, const Offset& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
inline Offset operator-(const Offset& a, const Offset& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }

/// The grid points from `low` up to, but without, `high`.
struct Box {
  Offset low{};
  Offset high{};

  [[nodiscard]] Offset size() const { return high - low; }
  [[nodiscard]] bool empty() const { return high[0] <= low[0] || high[1] <= low[1] || high[2] <= low[2]; }
  [[nodiscard]] std::int64_t count() const { return empty() ? 0 : Grid{.size = size()}.count(); }

  [[nodiscard]] Box within(const Grid& grid) const {
    Box inside;
    for (int axis = 0; axis < 3; axis++) {
      inside.low[axis] = std::max(low[axis], 0);
      inside.high[axis] = std::min(high[axis], grid.size[axis]);
    }
    return inside;
  }

  /// Calls visit(first point) for each row along x.
  template <class Visit>
  void for_each_row(Visit&& visit) const {
    if (empty()) return;
    for (int z = low[2]; z < high[2]; z++)
      for (int y = low[1]; y < high[1]; y++) visit(Offset{low[0], y, z});
  }
};

/// Cuts a grid along its last axis into tasks that are each consecutive in raster order, and thick beside a halo.
inline std::vector<Box> bands(const Grid& grid, const Offset& halo) {
  constexpr std::int64_t usual_points = 8192;
  constexpr std::int64_t cached_points = 131072;
  const int axis = grid.size[2] > 1 ? 2 : (grid.size[1] > 1 ? 1 : 0);
  const std::int64_t length = grid.size[axis];
  const std::int64_t layer = grid.count() / length;
  const std::int64_t beside_halo =
      std::clamp<std::int64_t>(cached_points / layer, halo[axis], 4 * std::int64_t{halo[axis]});
  const std::int64_t thickness = std::max({usual_points / layer, beside_halo, std::int64_t{1}});
  const std::int64_t count = (length + thickness - 1) / thickness;
  std::vector<Box> boxes(count, {{}, grid.size});
  for (std::int64_t i = 0; i < count; i++) {
    boxes[i].low[axis] = static_cast<int>(length * i / count);
    boxes[i].high[axis] = static_cast<int>(length * (i + 1) / count);
  }
  return boxes;
}

}  // namespace sg::bp
