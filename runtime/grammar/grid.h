#pragma once

#include <array>
#include <cstdint>

#include "runtime/grammar/model.h"

namespace sg {

/// An image's width, height and depth in the grammar's units: its samples times their spacing.
using Extent = std::array<double, 3>;

/// The positions of one plane. Its arrays are [z, y, x].
struct Grid {
  std::array<int, 3> size{1, 1, 1};  ///< x, y, z; 1 on an axis that the symbol lacks.
  int axes = 0;
  double step = 1;

  [[nodiscard]] std::int64_t count() const { return std::int64_t{size[0]} * size[1] * size[2]; }
  [[nodiscard]] std::int64_t index(const Offset& at) const {
    return (std::int64_t{at[2]} * size[1] + at[1]) * size[0] + at[0];
  }
  [[nodiscard]] bool contains(const Offset& at) const {
    return at[0] >= 0 && at[0] < size[0] && at[1] >= 0 && at[1] < size[1] && at[2] >= 0 && at[2] < size[2];
  }
  [[nodiscard]] Offset position(std::int64_t index) const;
  /// The grid point nearest to a coordinate in the grammar's units.
  [[nodiscard]] int nearest(int axis, double coordinate) const;
  bool operator==(const Grid&) const = default;
};

struct Brick {
  int plane = 0;
  std::int64_t index = 0;  ///< Grid::index.
  auto operator<=>(const Brick&) const = default;
};

struct BrickHash {
  std::size_t operator()(const Brick& brick) const noexcept {
    return static_cast<std::size_t>(brick.index) + (static_cast<std::size_t>(brick.plane) * 0x9e3779b97f4a7c15U);
  }
};

/// Throws Error if an axis would have too many points.
Grid grid_of(const Plane& plane, const Extent& extent);

/// The grid of every plane.
std::vector<Grid> grids_of(const Model& model, const Extent& extent);

/// The child's grid point that a parent's offsets count from.
Offset anchor(const Grid& parent, const Offset& at, const Grid& child);

/// The nearest whole number, halves away from zero, after snapping to 1e-9.
double round_to_grid(double value);

}  // namespace sg
