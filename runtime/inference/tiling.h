#pragma once

#include <algorithm>

#include "runtime/grammar/grid.h"
#include "runtime/inference/number.h"
#include "runtime/inference/schedule.h"

namespace sg::bp {

/// How a grid is spread over vector lanes. It depends on the grid and the grammar alone, never on the threads.
///
/// With edges between cells, the grid is cut into near-square tiles; each lane sweeps its own tile in order, and
/// `lanes` tiles make a block. Each lane has one region of the grid, and a block takes the same tile of every region,
/// so its neighbours on one side are all in one other block.
/// Without such edges it is flat: a cell is `lanes` neighbouring bricks, and ports are rasters.
struct Tiling {
  Grid grid;
  bool flat = true;
  Offset tile{1, 1, 1};     ///< Cells in a block along each axis.
  Offset regions{1, 1, 1};  ///< In the grid along each axis; no more than `lanes` in all.
  Offset tiles{1, 1, 1};    ///< In a region along each axis.
  Offset reach{};           ///< The halo.
  Word blocks = 1;

  [[nodiscard]] Word block_cells() const { return Word{tile[0]} * tile[1] * tile[2]; }
  [[nodiscard]] Word port_numbers() const { return blocks * block_cells() * lanes; }

  /// In cells, with the halo. An edge only ever reaches one side of a tile, so opposite sides share their halo.
  [[nodiscard]] std::array<Word, 3> pitch() const;
  [[nodiscard]] Word margin() const;
  [[nodiscard]] Word stored_cells() const;

  /// A tile's first grid point. For a lane without a region, z is out of range.
  [[nodiscard]] Offset corner(Word block, int lane) const;
  struct Neighbour {
    Word block = 0;
    Word lane_shift = 0;
    Word lanes = 0;  ///< A mask of those that have such a neighbour.
  };
  /// Of a block's tiles, this many tiles away.
  [[nodiscard]] Neighbour neighbour(Word block, const Offset& towards) const;
  struct Place {
    Word block = 0;
    Offset cell{};
    Word lane = 0;
  };
  [[nodiscard]] Place place_of(Word brick) const;
  [[nodiscard]] Word port_index(Word brick) const;

  /// Calls visit(raster index, port index, port step, count) for each run of bricks along x in a block.
  template <class Visit>
  void for_each_run(Word block, Visit&& visit) const;
};

constexpr int divide_down(int dividend, int divisor) {
  return dividend >= 0 ? dividend / divisor : (dividend + 1) / divisor - 1;
}

Tiling make_tiling(const Grid& grid, const Schedule::Group& group);

template <class Visit>
void Tiling::for_each_run(Word block, Visit&& visit) const {
  const Word first = block * block_cells() * lanes;
  if (flat) {
    visit(first, first, Word{1}, std::min(block_cells() * lanes, grid.count() - first));
    return;
  }
  std::array<Offset, lanes> corners{};
  for (int lane = 0; lane < lanes; lane++) corners[lane] = corner(block, lane);
  // Short runs keep the cells that all the lanes write to in the first-level cache.
  constexpr int longest_run = 256;
  for (int z = 0; z < tile[2]; z++)
    for (int y = 0; y < tile[1]; y++)
      for (int x = 0; x < tile[0]; x += longest_run)
        for (int lane = 0; lane < lanes; lane++) {
          const Offset at{corners[lane][0] + x, corners[lane][1] + y, corners[lane][2] + z};
          if (!grid.contains(at)) continue;
          visit(grid.index(at), first + ((Word{z} * tile[1] + y) * tile[0] + x) * lanes + lane, Word{lanes},
                Word{std::min({longest_run, tile[0] - x, grid.size[0] - at[0]})});
        }
}

}  // namespace sg::bp
