#include "runtime/inference/tiling.h"

#include <limits>

namespace sg::bp {
namespace {

constexpr Word flat_block_cells = 256;
// A block should stay in the last-level cache for the sweep back. But a message waits a round at each border, and
// the borders of small tiles are work too.
constexpr Word cached_vectors = 160'000;
constexpr Word largest_tile_cells = 4096;
constexpr std::array<Word, 3> small_tile_cells{1024, 784, 4096};  // By the number of axes, for each step of reach.
constexpr Word smallest_tile_cells = 256;
constexpr int shortest_side = 8;
constexpr Word most_blocks = 4096;
constexpr double border_cost = 3;

Word block_count(const Grid& grid, const Schedule::Group& group) {
  const Word bricks = grid.count();
  const Word reach = std::ranges::max(group.reach);
  const Word smallest = std::min(small_tile_cells[grid.axes - 1] * reach, largest_tile_cells);
  const Word usual_tile_cells = std::clamp(cached_vectors / group.cell_vectors, smallest, largest_tile_cells);
  if (bricks < 2 * lanes * smallest_tile_cells) return 1;
  return std::clamp(2 * ((bricks + lanes * usual_tile_cells) / (2 * lanes * usual_tile_cells)), Word{2}, most_blocks);
}

}  // namespace

std::array<Word, 3> Tiling::pitch() const {
  const Word row = tile[0] + reach[0];
  return {1, row, row * (tile[1] + reach[1])};
}

Word Tiling::margin() const { return reach[0] + reach[1] * pitch()[1] + reach[2] * pitch()[2]; }

Word Tiling::stored_cells() const {
  return tile[0] + (tile[1] - 1) * pitch()[1] + (tile[2] - 1) * pitch()[2] + 2 * margin();
}

Offset Tiling::tile_position(Word index) const { return Grid{.size = tiles}.position(index); }

Tiling::Place Tiling::place_of(Word brick) const {
  if (flat) return {brick / lanes / tile[0], {static_cast<int>(brick / lanes % tile[0]), 0, 0}, brick % lanes};
  const Offset at = grid.position(brick);
  const Word index = Grid{.size = tiles}.index({at[0] / tile[0], at[1] / tile[1], at[2] / tile[2]});
  return {index / lanes, {at[0] % tile[0], at[1] % tile[1], at[2] % tile[2]}, index % lanes};
}

Word Tiling::port_index(Word brick) const {
  const auto [block, cell, lane] = place_of(brick);
  return (block * block_cells() + Grid{.size = tile}.index(cell)) * lanes + lane;
}

Tiling make_tiling(const Grid& grid, const Schedule::Group& group) {
  Tiling tiling{.grid = grid, .flat = !group.tiled()};
  if (tiling.flat) {
    const Word cells = divide_up(grid.count(), lanes);
    tiling.blocks = divide_up(cells, flat_block_cells);
    tiling.tile[0] = static_cast<int>(divide_up(cells, tiling.blocks));
    tiling.blocks = divide_up(cells, tiling.tile[0]);
    return tiling;
  }
  const auto wanted = static_cast<int>(block_count(grid, group) * lanes);
  const auto most = [&](int axis, int left) {
    return std::clamp(grid.size[axis] / std::clamp(4 * group.reach[axis], shortest_side, 2 * shortest_side), 1, left);
  };
  double best = std::numeric_limits<double>::infinity();
  for (int x = 1; x <= most(0, wanted); x++)
    for (int y = 1; y <= most(1, wanted / x); y++) {
      const Offset counts{x, y, most(2, wanted / x / y)};
      Offset tile{};
      double cost = 1;
      for (int axis = 0; axis < 3; axis++) {
        tile[axis] = static_cast<int>(divide_up(grid.size[axis], counts[axis]));
        cost *= tile[axis] + (counts[axis] > 1 ? border_cost : 0);
      }
      if (cost >= best) continue;
      best = cost;
      tiling.tile = tile;
    }
  for (int axis = 0; axis < 3; axis++) {
    tiling.tiles[axis] = static_cast<int>(divide_up(grid.size[axis], tiling.tile[axis]));
    tiling.reach[axis] = std::min(group.reach[axis], grid.size[axis]);
  }
  tiling.blocks = divide_up(Grid{.size = tiling.tiles}.count(), lanes);
  return tiling;
}

}  // namespace sg::bp
