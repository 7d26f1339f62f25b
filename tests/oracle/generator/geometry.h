#pragma once

#include "runtime/grammar/pose.h"
#include "tests/oracle/generator/sketch.h"

namespace sg::oracle {

constexpr double slack = 1e-9;  ///< Edges of regions and halves are found after snapping to this.

/// The nearest whole number, halves away from zero.
int nearest(double value);

/// For each child that a place makes (several for `each`), the probability of each offset on the child's grid.
/// Not for `anywhere`.
std::vector<std::map<Offset, double>> landings(const PlaceSketch& place, const Palette& palette, const Levels& parent,
                                               int axes, double step);

}  // namespace sg::oracle
