#include "compiler/sgc/workbench/bricks.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runtime/grammar/links.h"
#include "runtime/grammar/pose.h"

namespace sgc {
namespace {

bool lies_in(int plane, const sg::Offset& at, const sg::Block& block) {
  const auto within = [&](int axis) { return block.low[axis] <= at[axis] && at[axis] <= block.high[axis]; };
  return plane == block.plane && within(0) && within(1) && within(2);
}

/// Calls visit(plane, stencil) for each plane that a plane's children lie on.
void for_each_reach(const sg::Plane& plane, const auto& visit) {
  sg::for_each_slot(plane, [&](const sg::Slot& slot, double) {
    sg::for_each_target(slot, [&](const sg::Patch& patch, const auto& target) { visit(target.plane, *patch.stencil); });
  });
}

void add_all(std::vector<sg::Brick>& bricks, int plane, const sg::Grid& grid) {
  for (std::int64_t index = 0; index < grid.count(); index++) bricks.push_back({plane, index});
}

/// The parents whose offsets count from a point of the child's grid.
void add_anchored(std::vector<sg::Brick>& bricks, int plane, const sg::Grid& parent, const sg::Grid& child,
                  const sg::Offset& point) {
  sg::Block near{plane, parent};
  for (int axis = 0; axis < 3; axis++) {
    const bool shared = axis < child.axes;
    near.low[axis] = shared ? parent.nearest(axis, (point[axis] - 1) * child.step) : 0;
    near.high[axis] = shared ? parent.nearest(axis, (point[axis] + 1) * child.step) : parent.size[axis] - 1;
  }
  near.for_each([&](std::int64_t index) {
    if (sg::anchor(parent, parent.position(index), child) == point) bricks.push_back({plane, index});
  });
}

std::vector<sg::Brick> distinct_others(std::vector<sg::Brick> bricks, const sg::Brick& brick) {
  std::ranges::sort(bricks);
  bricks.erase(std::unique(bricks.begin(), bricks.end()), bricks.end());
  std::erase(bricks, brick);
  return bricks;
}

}  // namespace

std::string brick_name(const sg::Model& model, const sg::Extent& extent, const sg::Brick& brick) {
  const sg::Plane& plane = model.planes[brick.plane];
  const sg::Offset at = sg::grid_of(plane, extent).position(brick.index);
  // Enough decimals to name this grid point, and never so rounded as to leave the image.
  const double unit = std::pow(10, std::max(1.0, std::ceil(-std::log10(plane.step)) + 1));
  std::vector<std::string> parts;
  parts.reserve(plane.axes + 1);
  for (int axis = 0; axis < plane.axes; axis++)
    parts.push_back(fmt::to_string(std::floor((at[axis] * plane.step * unit) + 1e-6) / unit));
  if (!plane.values.empty()) parts.push_back(sg::describe_attributes(model, brick.plane));
  const std::string& name = model.grammar->symbols[plane.symbol].name;
  return parts.empty() ? name : fmt::format("{}({})", name, fmt::join(parts, ", "));
}

sg::Region region_of(const sg::Model& model, const sg::Extent& extent, const sg::Brick& brick) {
  const sg::Plane& plane = model.planes[brick.plane];
  const sg::Offset at = sg::grid_of(plane, extent).position(brick.index);
  sg::Region region{.symbol = plane.symbol, .planes = {brick.plane}, .text = brick_name(model, extent, brick)};
  for (int axis = 0; axis < plane.axes; axis++)
    region.position[axis] = sg::Region::Interval{at[axis] * plane.step, at[axis] * plane.step};
  return region;
}

bool lies_in(const sg::Brick& brick, std::span<const sg::Block> region) {
  return std::ranges::any_of(region, [&](const sg::Block& block) {
    return block.plane == brick.plane && lies_in(brick.plane, block.grid.position(brick.index), block);
  });
}

bool lies_in(std::span<const sg::Block> inner, std::span<const sg::Block> region) {
  return std::ranges::all_of(inner, [&](const sg::Block& part) {
    return std::ranges::any_of(region, [&](const sg::Block& block) {
      return lies_in(part.plane, part.low, block) && lies_in(part.plane, part.high, block);
    });
  });
}

std::vector<sg::Brick> parents_of(const sg::Model& model, const sg::Extent& extent, const sg::Brick& brick) {
  const sg::Grid child = sg::grid_of(model.planes[brick.plane], extent);
  const sg::Offset at = child.position(brick.index);
  std::vector<sg::Brick> parents;
  for (int plane = 0; plane < std::ssize(model.planes); plane++) {
    const sg::Grid grid = sg::grid_of(model.planes[plane], extent);
    for_each_reach(model.planes[plane], [&](int target, const sg::Stencil& stencil) {
      if (target != brick.plane) return;
      if (stencil.anywhere) add_all(parents, plane, grid);
      for (const auto& [offset, probability] : stencil.taps)
        add_anchored(parents, plane, grid, child, {at[0] - offset[0], at[1] - offset[1], at[2] - offset[2]});
    });
  }
  return distinct_others(std::move(parents), brick);
}

std::vector<sg::Brick> children_of(const sg::Model& model, const sg::Extent& extent, const sg::Brick& brick) {
  const sg::Grid parent = sg::grid_of(model.planes[brick.plane], extent);
  std::vector<sg::Brick> children;
  for_each_reach(model.planes[brick.plane], [&](int plane, const sg::Stencil& stencil) {
    const sg::Grid grid = sg::grid_of(model.planes[plane], extent);
    const sg::Offset from = sg::anchor(parent, parent.position(brick.index), grid);
    if (stencil.anywhere) add_all(children, plane, grid);
    for (const auto& [offset, probability] : stencil.taps)
      if (const sg::Offset at{from[0] + offset[0], from[1] + offset[1], from[2] + offset[2]}; grid.contains(at))
        children.push_back({plane, grid.index(at)});
  });
  return distinct_others(std::move(children), brick);
}

}  // namespace sgc
