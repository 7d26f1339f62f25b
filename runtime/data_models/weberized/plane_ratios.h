#pragma once

#include "runtime/data_models/weberized/reading.h"

namespace sg::weberized {

/// Stands for the log ratio of a brick that was not looked at. It lies below any other.
constexpr float unseen = -1e20F;

/// The log ratios of some bricks along a row, each by itself.
void rate_row(Reading& reading, const Grid& grid, const Offset& from, std::span<float> log_ratios);

/// Likewise for every brick of a plane.
windows::ScoreMap all_ratios(Reading& reading, const Grid& grid);

/// Likewise for the bricks in some areas of the grid; the rest are unseen.
windows::ScoreMap ratios_within(Reading& reading, const Grid& grid, std::span<const Rectangle> areas);

/// Adds the areas of a child's grid that the parents with a log ratio of at least `least` reach.
void list_reached(const windows::ScoreMap& parents, float least, const Grid& parent_grid, const Rectangle& reach,
                  const Grid& child_grid, std::vector<Rectangle>& areas);

}  // namespace sg::weberized
