#include "runtime/inference/tiling.h"

#include <limits>

#include "runtime/inference/box.h"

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
  if (bricks < 2 * lanes * smallest_tile_cells) return 1;
  const Word reach = std::ranges::max(group.reach);
  const Word smallest = std::min(small_tile_cells[grid.axes - 1] * reach, largest_tile_cells);
  const Word usual_tile_cells = std::clamp(cached_vectors / group.cell_vectors, smallest, largest_tile_cells);
  return std::clamp(2 * ((bricks + lanes * usual_tile_cells) / (2 * lanes * usual_tile_cells)), Word{2}, most_blocks);
}

/// Visits the counts along each axis, up to `most`, whose product is at most `total` and whose first is as large as it
/// can be.
template <class Visit>
void for_each_split(int total, const Offset& most, const Visit& visit) {
  for (int z = 1; z <= std::min(most[2], total); z++)
    for (int y = 1; y <= std::min(most[1], total / z); y++) visit(Offset{std::min(most[0], total / z / y), y, z});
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

Offset Tiling::corner(Word block, int lane) const {
  const Offset region = Grid{.size = regions}.position(lane);
  Offset at = Grid{.size = tiles}.position(block);
  for (int axis = 0; axis < 3; axis++) at[axis] = (region[axis] * tiles[axis] + at[axis]) * tile[axis];
  return at;
}

Tiling::Neighbour Tiling::neighbour(Word block, const Offset& towards) const {
  const Grid of_lanes{.size = regions};
  const Grid of_blocks{.size = tiles};
  Offset at = of_blocks.position(block) + towards;
  Offset shift{};
  for (int axis = 0; axis < 3; axis++) {
    shift[axis] = divide_down(at[axis], tiles[axis]);
    at[axis] -= shift[axis] * tiles[axis];
  }
  Word present = 0;
  for (Word lane = 0; lane < of_lanes.count(); lane++)
    if (of_lanes.contains(of_lanes.position(lane) + shift)) present |= Word{1} << lane;
  return {of_blocks.index(at), of_lanes.index(shift), present};
}

Tiling::Place Tiling::place_of(Word brick) const {
  if (flat) return {brick / lanes / tile[0], {static_cast<int>(brick / lanes % tile[0]), 0, 0}, brick % lanes};
  const auto split = [](const Offset& at, const Offset& size) {
    return std::pair(Offset{at[0] / size[0], at[1] / size[1], at[2] / size[2]},
                     Offset{at[0] % size[0], at[1] % size[1], at[2] % size[2]});
  };
  const auto [of_tile, cell] = split(grid.position(brick), tile);
  const auto [region, within] = split(of_tile, tiles);
  return {Grid{.size = tiles}.index(within), cell, Grid{.size = regions}.index(region)};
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
  Offset most{};
  for (int axis = 0; axis < 3; axis++) {
    const int shortest = std::clamp(4 * group.reach[axis], shortest_side, 2 * shortest_side);
    most[axis] = std::max(1, (grid.size[axis] + shortest / 2) / shortest);
    tiling.reach[axis] = std::min(group.reach[axis], grid.size[axis]);
  }
  const auto wanted = static_cast<int>(block_count(grid, group));
  double best = std::numeric_limits<double>::infinity();
  for_each_split(lanes, most, [&](const Offset& regions) {
    for_each_split(wanted, {most[0] / regions[0], most[1] / regions[1], most[2] / regions[2]},
                   [&](const Offset& tiles) {
                     const Word blocks = Grid{.size = tiles}.count();
                     // Fewer blocks are less work in all, but each is more work for its thread.
                     auto cost = static_cast<double>(blocks + wanted);
                     Offset tile{};
                     for (int axis = 0; axis < 3; axis++) {
                       const int count = regions[axis] * tiles[axis];
                       tile[axis] = static_cast<int>(divide_up(grid.size[axis], count));
                       cost *= tile[axis] + (count > 1 ? border_cost : 0);
                     }
                     if (cost >= best) return;
                     best = cost;
                     tiling = {grid, false, tile, regions, tiles, tiling.reach, blocks};
                   });
  });
  return tiling;
}

}  // namespace sg::bp
