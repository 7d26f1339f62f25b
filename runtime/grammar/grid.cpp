#include "runtime/grammar/grid.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace sg {
namespace {

constexpr double snap = 1e-9;
constexpr double max_axis_points = 1 << 30;
constexpr double max_grid_points = 1e15;

}  // namespace

double round_to_grid(double value) { return std::round(value + std::copysign(snap / 2, value)); }

Offset Grid::position(std::int64_t index) const {
  const std::int64_t row = index / size[0];
  return {static_cast<int>(index % size[0]), static_cast<int>(row % size[1]), static_cast<int>(row / size[1])};
}

int Grid::nearest(int axis, double coordinate) const {
  return static_cast<int>(std::clamp(round_to_grid(coordinate / step), 0.0, size[axis] - 1.0));
}

Grid grid_of(const Plane& plane, const Extent& extent) {
  Grid grid{.axes = plane.axes, .step = plane.axes > 0 ? plane.step : 1};
  double total = 1;
  for (int axis = 0; axis < plane.axes; axis++) {
    const double points = std::max(1.0, std::ceil(extent[axis] / plane.step - snap));
    total *= points;
    if (points > max_axis_points || total > max_grid_points)
      throw Error(
          fmt::format("a step of {:g} over a size of {:g} gives too many grid points", plane.step, extent[axis]));
    grid.size[axis] = static_cast<int>(points);
  }
  return grid;
}

std::vector<Grid> grids_of(const Model& model, const Extent& extent) {
  std::vector<Grid> grids;
  grids.reserve(model.planes.size());
  for (const Plane& plane : model.planes) grids.push_back(grid_of(plane, extent));
  return grids;
}

Offset anchor(const Grid& parent, const Offset& at, const Grid& child) {
  return {child.nearest(0, at[0] * parent.step), child.nearest(1, at[1] * parent.step),
          child.nearest(2, at[2] * parent.step)};
}

}  // namespace sg
