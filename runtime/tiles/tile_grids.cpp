#include "runtime/tiles/tile_grids.h"

namespace sg::tiles {

Area points_in(const Area& samples, double step, int axes, const ImageLayout& image) {
  Area points{.high = {1, 1, 1}};
  for (int axis = 0; axis < axes; axis++) {
    points.low[axis] = static_cast<int>(first_point(samples.low[axis] * image.spacing[axis], step));
    points.high[axis] = static_cast<int>(first_point(samples.high[axis] * image.spacing[axis], step));
  }
  return points;
}

TileGrids::TileGrids(const Band& band, const ImageLayout& image, const Area& window)
    : band_(band), image_(image), window_(window), points_(band.roles.size()), origins_(band.roles.size()) {
  const std::vector<Plane>& planes = band.model->planes;
  for (const int plane : band.planes)
    for (int axis = 0; axis < planes[plane].axes; axis++)
      origins_[plane][axis] = first(plane, planes[plane].step, axis) * planes[plane].step;
  for (int axis = 0; axis < 3; axis++) {
    extent_[axis] = window.length(axis) * image.spacing[axis];
    if (window.high[axis] < image.size[axis]) continue;
    const int earliest = std::ranges::min(band.planes, {}, [&](int plane) { return origins_[plane][axis]; });
    extent_[axis] = std::max(image.extent()[axis] - origins_[earliest][axis], image.spacing[axis] / 2);
  }
  for (const int plane : band.planes) points_[plane] = points(plane, planes[plane].step);
}

int TileGrids::first(int plane, double step, int axis) const {
  const double period = band_.periods[plane];
  return static_cast<int>(std::lround(first_point(window_.low[axis] * image_.spacing[axis], period) * period / step));
}

Area TileGrids::points(int plane, double step) const {
  const Grid grid = grid_of({.axes = band_.model->planes[plane].axes, .step = step}, extent_);
  Area area;
  for (int axis = 0; axis < 3; axis++) {
    area.low[axis] = first(plane, step, axis);
    area.high[axis] = area.low[axis] + grid.size[axis];
  }
  return area;
}

Area TileGrids::points_of(int plane, const Area& samples) const {
  const Plane& own = band_.model->planes[plane];
  return points_in(samples, own.step, own.axes, image_) & points_[plane];
}

Area TileGrids::sheltered(int plane, double step) const {
  Area inner = window_;
  for (int axis = 0; axis < 3; axis++) {
    if (inner.low[axis] > 0) inner.low[axis] += band_.cut.margin[axis] / 2;
    if (inner.high[axis] < image_.size[axis]) inner.high[axis] -= band_.cut.margin[axis] / 2;
  }
  return points_in(inner, step, band_.model->planes[plane].axes, image_);
}

std::optional<Block> TileGrids::within(const Block& block, const Area& points) const {
  const Area& own = points_[block.plane];
  const Area part = Area{block.low, {block.high[0] + 1, block.high[1] + 1, block.high[2] + 1}} & points & own;
  if (part.empty()) return std::nullopt;
  Block local{block.plane, {own.size(), block.grid.axes, block.grid.step}};
  for (int axis = 0; axis < 3; axis++) {
    local.low[axis] = part.low[axis] - own.low[axis];
    local.high[axis] = part.high[axis] - 1 - own.low[axis];
  }
  return local;
}

}  // namespace sg::tiles
