#include "runtime/scenes/region.h"

#include <fmt/core.h>

namespace sg {

std::int64_t Block::count() const {
  return std::int64_t{high[0] - low[0] + 1} * (high[1] - low[1] + 1) * (high[2] - low[2] + 1);
}

std::vector<Block> blocks_of(const Model& model, const Extent& extent, const Region& region) {
  if (!region.blocks.empty()) return region.blocks;
  std::vector<Block> blocks;
  for (const int plane : region.planes) {
    Block& block = blocks.emplace_back(Block{plane, grid_of(model.planes[plane], extent)});
    for (int axis = 0; axis < block.grid.axes; axis++) {
      const auto [low, high] = region.position[axis].value_or(Region::Interval{0, extent[axis]});
      if (high < 0 || low >= extent[axis])
        throw Error(fmt::format("{} lies outside the image, where {} is at least 0 and less than {:g}", region.text,
                                "xyz"[axis], extent[axis]));
      block.low[axis] = block.grid.nearest(axis, low);
      block.high[axis] = block.grid.nearest(axis, high);
    }
  }
  return blocks;
}

}  // namespace sg
