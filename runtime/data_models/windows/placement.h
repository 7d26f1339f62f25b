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
  /// Through the (0, 0) of the whole image, of which the cache may hold a piece.
  [[nodiscard]] Lattice lattice(const FeatureCache& cache) const;
  /// For windows that use octaves_of() with this detail, and reach this many points along each of their axes.
  [[nodiscard]] Needs needs(const ImageLayout& image, double detail, const Point& reach, double bytes_per_point) const;
  bool operator==(const Placement&) const = default;
};

struct LatticeBlock {
  Lattice lattice;
  int columns = 0;
  int rows = 0;
};

/// A block starts at a multiple of this many points where it can, so that the pieces of an image agree on which are
/// every second, third or fourth.
constexpr int block_alignment = 12;

/// The points of a lattice that cover an image.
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
