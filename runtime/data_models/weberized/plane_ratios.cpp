#include "runtime/data_models/weberized/plane_ratios.h"

#include <algorithm>
#include <cmath>

namespace sg::weberized {
namespace {

/// Fills in the ratios of some bricks of one row.
void rate(Reading& reading, const Grid& grid, int y, int left, int right, float* row) {
  const auto first = reading.point_of(grid, {left, y, 0});
  const auto last = reading.point_of(grid, {right - 1, y, 0});
  const Look& look = *reading.look;
  // With one statistic, the joint ratio will want the same correlations.
  const bool single = look.patterns().size() == 1;
  Responses& responses = single ? reading.statistics : reading.summary;
  responses.cover({std::min(first[0], last[0]), std::min(first[1], last[1]), std::max(first[0], last[0]) + 1,
                   std::max(first[1], last[1]) + 1});
  const auto factor = static_cast<float>(single ? look.coefficients()[0] : 1);
  if (reading.placement.angle == 0 && last[0] - first[0] == right - 1 - left) {
    const float* values = responses.line(0, first[1]) + first[0];
    for (int x = left; x < right; x++) row[x] = factor * values[x - left];
  } else {
    for (int x = left; x < right; x++) {
      const auto point = reading.point_of(grid, {x, y, 0});
      row[x] = factor * responses.line(0, point[1])[point[0]];
    }
  }
  look.tails().to_log_ratios({row + left, row + right}, look.strength());
}

windows::ScoreMap pruned_map(const Grid& grid) {
  return {grid.size[0], grid.size[1], std::vector<float>(grid.count(), pruned)};
}

}  // namespace

windows::ScoreMap all_ratios(Reading& reading, const Grid& grid) {
  windows::ScoreMap map = pruned_map(grid);
  for (int y = 0; y < map.rows; y++) rate(reading, grid, y, 0, map.columns, &map.values[grid.index({0, y, 0})]);
  return map;
}

windows::ScoreMap ratios_within(Reading& reading, const Grid& grid, std::span<const Area> areas) {
  windows::ScoreMap map = pruned_map(grid);
  std::vector<bool> touched(map.rows);
  for (const Area& area : areas)
    for (int y = std::max(area.top, 0); y < std::min(area.bottom, map.rows); y++) {
      touched[y] = true;
      for (int x = std::max(area.left, 0); x < std::min(area.right, map.columns); x++)
        map.values[grid.index({x, y, 0})] = 0;
    }
  for (int y = 0; y < map.rows; y++) {
    float* row = &map.values[grid.index({0, y, 0})];
    float* end = row + map.columns;
    for (float* run = touched[y] ? std::find(row, end, 0.0F) : end; run != end;) {
      float* after = std::find(run, end, pruned);
      rate(reading, grid, y, static_cast<int>(run - row), static_cast<int>(after - row), row);
      run = std::find(after, end, 0.0F);
    }
  }
  return map;
}

void list_reached(const windows::ScoreMap& parents, double least, const Grid& parent_grid, const Area& reach,
                  const Grid& child_grid, std::vector<Area>& areas) {
  const auto threshold = static_cast<float>(std::max(least, pruned / 2.0));
  for (std::int64_t index = 0; index < std::ssize(parents.values); index++) {
    if (parents.values[index] < threshold) continue;
    const Offset at = anchor(parent_grid, parent_grid.position(index), child_grid);
    areas.push_back({at[0] + reach.left, at[1] + reach.top, at[0] + reach.right, at[1] + reach.bottom});
  }
}

}  // namespace sg::weberized
