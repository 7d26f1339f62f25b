#include "runtime/tiles/tile_regions.h"

namespace sg::tiles {
namespace {

constexpr double nearly_certain = 1 - 1e-6;

}  // namespace

std::vector<Given> givens_in(const Band& band, const TileGrids& grids, std::span<const Given> givens,
                             bool with_helpers) {
  std::vector<Given> seen;
  for (const Given& given : givens) {
    Given local{{.symbol = given.region.symbol, .text = given.region.text}, given.on};
    bool whole = true;
    for (const Block& block : given.region.blocks) {
      const bool needs_parents = given.on && band.model->planes[block.plane].root == 0;
      std::optional<Block> part;
      if (band.owns(block.plane) || (with_helpers && band.roles[block.plane] != Band::Role::Absent))
        part = grids.within(block,
                            needs_parents ? grids.sheltered(block.plane, block.grid.step) : grids.points(block.plane));
      whole &= part && part->count() == block.count();
      if (part) local.region.blocks.push_back(*part);
    }
    if (given.on ? whole : !local.region.blocks.empty()) seen.push_back(std::move(local));
  }
  return seen;
}

double log_none_on(const Band& band, const TileGrids& grids, const Region& region, const Area& core,
                   std::span<const Area> earlier_cores, const std::function<double(const Region&)>& ask) {
  const auto add_part = [&](const Area& samples, Region& to) {
    for (const Block& block : region.blocks)
      if (const auto part =
              band.owns(block.plane) ? grids.within(block, grids.points_of(block.plane, samples)) : std::nullopt)
        to.blocks.push_back(*part);
  };
  Region own;
  add_part(core, own);
  if (own.blocks.empty()) return 0;
  Region seen{.symbol = region.symbol, .text = region.text};
  for (const Area& earlier : earlier_cores) add_part(earlier, seen);
  const double before = seen.blocks.empty() ? 0 : ask(seen);
  if (before > nearly_certain) return 0;
  add_part(core, seen);
  return std::min(std::log1p(-std::min(ask(seen), 1.0)) - std::log1p(-before), 0.0);
}

std::vector<Tie> ties_of(std::span<const Given> givens) {
  std::vector<Tie> ties;
  for (const Given& given : givens) {
    if (!given.on) continue;
    Tie& tie = ties.emplace_back();
    for (const Block& block : given.region.blocks) {
      tie.planes.push_back(block.plane);
      for (int axis = 0; axis < 3; axis++)
        tie.span[axis] = std::max(tie.span[axis], (block.high[axis] - block.low[axis]) * block.grid.step);
    }
  }
  return ties;
}

}  // namespace sg::tiles
