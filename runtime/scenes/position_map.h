#pragma once

#include <functional>
#include <span>
#include <vector>

#include "runtime/grammar/grid.h"

namespace sg {

/// A number for each position of a symbol, whatever its attributes: [z, y, x].
struct PositionMap {
  Grid grid;
  std::vector<float> values;
};

/// That at least one of two independent events happens. Unlike 1 - (1 - a)(1 - b), this keeps small probabilities.
inline float either(float a, float b) { return a + (b * (1 - a)); }

/// The grid of a symbol's positions: that of its planes, or the finest where their steps differ.
Grid position_grid(const Model& model, int symbol, const Extent& extent);

/// For each point of position_grid(), the probability that the nearest brick of at least one plane is on, taking the
/// planes as independent.
PositionMap any_plane_on(const Model& model, int symbol, const Extent& extent,
                         const std::function<std::span<const float>(int plane)>& marginal);

}  // namespace sg
