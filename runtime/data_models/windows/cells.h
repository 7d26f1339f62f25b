#pragma once

#include "runtime/data_models/arguments.h"
#include "runtime/data_models/windows/placement.h"

namespace sg::windows {

/// A window's greatest width and height in cells.
constexpr int most_cells = 32;

/// The width and height that the argument `cells` gives. Reports a wrong one.
std::array<int, 2> cells_of(Arguments& arguments);

/// Throws Error if a cell of this size is smaller than a pixel.
void require_pixel_in_cell(const ImageLayout& layout, double cell);

/// Overlapping windows see the same pixels, and a grammar would count them once for each. So a peak levels off below a
/// ceiling. Its slopes, which say where the object is, are made steeper instead, so that few bricks turn on.
void shape_peaks(ScoreMap& map, int reach, float ceiling, float sharpness);

}  // namespace sg::windows
