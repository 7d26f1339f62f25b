#pragma once

#include <span>

#include "runtime/cuda/tasks.h"
#include "runtime/grammar/grid.h"

namespace sg::cuda {

/// How a grid is spread over launches and threads. It depends on the grid and the edges alone.
///
/// Cells are numbered in raster order, with padding; the number is the cell's point. With edges between cells, step s
/// of a sweep takes the points that leave s when divided by `steps`. The padding makes these slanted lines, such as
/// x + 2y = s, whose cells share no edge. So the steps are many wavefronts that cross the image together, and each
/// carries a message over `steps` lines in a sweep. Without such edges it is flat: a step is a run of points.
struct Wavefront {
  Grid grid;
  bool flat = true;
  Offset reach{};  ///< Longer offsets leave the image whatever their length, and are cut to this.
  Word row_points = 1;
  Word plane_points = 1;
  Word steps = 1;
  Word threads = 0;  ///< In each step.
  Word margin = 0;   ///< Unused numbers on each side of a step's, for the edges that leave the image.

  [[nodiscard]] Word pitch() const { return threads + 2 * margin; }
  /// The length of an array of one number a cell. Indices count from the end of its first margin.
  [[nodiscard]] Word numbers() const { return steps * pitch(); }

  [[nodiscard]] Word points(const Offset& offset) const;
  [[nodiscard]] Word index(Word brick) const;
  /// From the index of a cell of one step to the index of the cell that an edge into it comes from.
  [[nodiscard]] Word to_parent(Word step, const Offset& offset) const;

  [[nodiscard]] std::array<Word, Layout::Fields> record() const;
};

/// `offsets` are those of the edges between cells. Throws Error if the grid has too many points.
Wavefront make_wavefront(const Grid& grid, std::span<const Offset> offsets);

}  // namespace sg::cuda
