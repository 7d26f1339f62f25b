#include "runtime/scenes/position_map.h"

#include <algorithm>
#include <map>

namespace sg {
namespace {

void merge_into(PositionMap& fine, const PositionMap& coarse) {
  std::array<std::vector<int>, 3> nearest;
  for (int axis = 0; axis < 3; axis++)
    for (int i = 0; i < fine.grid.size[axis]; i++)
      nearest[axis].push_back(coarse.grid.nearest(axis, i * fine.grid.step));
  auto value = fine.values.begin();
  for (const int z : nearest[2])
    for (const int y : nearest[1]) {
      const std::int64_t row = coarse.grid.index({0, y, z});
      for (const int x : nearest[0]) {
        *value = either(*value, coarse.values[row + x]);
        ++value;
      }
    }
}

}  // namespace

Grid position_grid(const Model& model, int symbol, const Extent& extent) {
  const SymbolPlanes& planes = model.symbols.at(symbol);
  const auto own = std::span(model.planes).subspan(planes.first, planes.count);
  return grid_of(*std::ranges::min_element(own, {}, &Plane::step), extent);
}

PositionMap any_plane_on(const Model& model, int symbol, const Extent& extent,
                         const std::function<std::span<const float>(int plane)>& marginal) {
  std::map<double, PositionMap> by_step;
  const SymbolPlanes& planes = model.symbols.at(symbol);
  for (int plane = planes.first; plane < planes.first + planes.count; plane++) {
    const std::span<const float> on = marginal(plane);
    PositionMap& map = by_step[model.planes[plane].step];
    map.grid = grid_of(model.planes[plane], extent);
    map.values.resize(on.size());
    std::ranges::transform(map.values, on, map.values.begin(), either);
  }
  PositionMap finest = std::move(by_step.extract(by_step.begin()).mapped());
  for (const auto& [step, map] : by_step) merge_into(finest, map);
  return finest;
}

}  // namespace sg
