#pragma once

#include "runtime/tiles/tile_grids.h"

namespace sg::tiles {

/// The givens as a tile sees them. Their regions must have their blocks in the whole image filled in.
std::vector<Given> givens_in(const Band& band, const TileGrids& grids, std::span<const Given> givens,
                             bool with_helpers);

/// Returns the log probability that none of a region's bricks in a tile's core is on, given that none in the cores of
/// earlier tiles is. The sum over all tiles is the log probability that none is on at all.
double log_none_on(const Band& band, const TileGrids& grids, const Region& region, const Area& core,
                   std::span<const Area> earlier_cores, const std::function<double(const Region&)>& ask);

/// What ties planes together or makes margins wider: givens that say that at least one of several bricks is on.
std::vector<Tie> ties_of(std::span<const Given> givens);

}  // namespace sg::tiles
