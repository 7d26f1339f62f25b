#include "runtime/data_models/weberized/plane_ratios.h"

#include <algorithm>
#include <cmath>

namespace sg::weberized {
namespace {

windows::ScoreMap unseen_map(const Grid& grid) {
  return {grid.size[0], grid.size[1], std::vector<float>(grid.count(), unseen)};
}

}  // namespace

void rate_row(Reading& reading, const Grid& grid, const Offset& from, std::span<float> log_ratios) {
  const auto count = static_cast<int>(log_ratios.size());
  const Cell first = reading.point_of(grid, from);
  const Cell last = reading.point_of(grid, {from[0] + count - 1, from[1], 0});
  const Look& look = *reading.look;
  // With one statistic, the joint ratio will want the same correlations.
  const bool single = look.patterns().size() == 1;
  Responses& responses = single ? reading.statistics : reading.summary;
  responses.cover({std::min(first[0], last[0]), std::min(first[1], last[1]), std::max(first[0], last[0]) + 1,
                   std::max(first[1], last[1]) + 1});
  const auto factor = static_cast<float>(single ? look.coefficients()[0] : 1);
  if (reading.placement.angle == 0 && last[0] - first[0] == count - 1) {
    const float* values = responses.line(0, first[1]) + first[0];
    for (int i = 0; i < count; i++) log_ratios[i] = factor * values[i];
  } else {
    for (int i = 0; i < count; i++) {
      const auto [x, y] = reading.point_of(grid, {from[0] + i, from[1], 0});
      log_ratios[i] = factor * responses.line(0, y)[x];
    }
  }
  look.tails().to_log_ratios(log_ratios, look.strength());
}

windows::ScoreMap all_ratios(Reading& reading, const Grid& grid) {
  windows::ScoreMap map = unseen_map(grid);
  for (int y = 0; y < map.rows; y++)
    rate_row(reading, grid, {0, y, 0}, std::span(map.values).subspan(grid.index({0, y, 0}), map.columns));
  return map;
}

windows::ScoreMap ratios_within(Reading& reading, const Grid& grid, std::span<const Rectangle> areas) {
  windows::ScoreMap map = unseen_map(grid);
  std::vector<bool> touched(map.rows);
  for (const Rectangle& area : areas)
    for (int y = std::max(area.top, 0); y < std::min(area.bottom, map.rows); y++) {
      touched[y] = true;
      for (int x = std::max(area.left, 0); x < std::min(area.right, map.columns); x++)
        map.values[grid.index({x, y, 0})] = 0;
    }
  for (int y = 0; y < map.rows; y++) {
    float* row = &map.values[grid.index({0, y, 0})];
    float* end = row + map.columns;
    for (float* run = touched[y] ? std::find(row, end, 0.0F) : end; run != end;) {
      float* after = std::find(run, end, unseen);
      rate_row(reading, grid, {static_cast<int>(run - row), y, 0}, {run, after});
      run = std::find(after, end, 0.0F);
    }
  }
  return map;
}

void list_reached(const windows::ScoreMap& parents, float least, const Grid& parent_grid, const Rectangle& reach,
                  const Grid& child_grid, std::vector<Rectangle>& areas) {
  for (std::int64_t index = 0; index < std::ssize(parents.values); index++) {
    if (parents.values[index] < least) continue;
    const Offset at = anchor(parent_grid, parent_grid.position(index), child_grid);
    areas.push_back({at[0] + reach.left, at[1] + reach.top, at[0] + reach.right, at[1] + reach.bottom});
  }
}

}  // namespace sg::weberized
