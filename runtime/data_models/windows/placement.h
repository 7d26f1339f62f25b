#pragma once

#include <vector>

#include "runtime/data_models/windows/octaves.h"

namespace sg::windows {

/// How a window's points lie in the image.
struct Placement {
  double pitch = 1;  ///< Between neighbouring points, in the grammar's units.
  double angle = 0;
  bool mirrored = false;

  /// Through (0, 0).
  [[nodiscard]] Lattice lattice() const;
  bool operator==(const Placement&) const = default;
};

struct LatticeBlock {
  Lattice lattice;
  int columns = 0;
  int rows = 0;
};

/// The points that cover an image, of a lattice through (0, 0) with these steps.
LatticeBlock covering_block(const std::array<double, 3>& extent, const Lattice& steps);

/// A value for each of a block of points.
struct ScoreMap {
  int columns = 0;
  int rows = 0;
  std::vector<float> values;

  [[nodiscard]] const float* line(std::ptrdiff_t row) const { return &values[row * columns]; }
};

/// Bilinear. The edges go on for ever.
float interpolate(const ScoreMap& map, const Point& at);

}  // namespace sg::windows
