#pragma once

#include <span>

#include "runtime/scenes/region.h"

/// Single bricks: their names, and their neighbours in the graph.
namespace sgc {

/// As parse_region reads it, such as "EYE(15, 29, s = 80)".
std::string brick_name(const sg::Model& model, const sg::Extent& extent, const sg::Brick& brick);

/// The region of that brick alone.
sg::Region region_of(const sg::Model& model, const sg::Extent& extent, const sg::Brick& brick);

bool lies_in(const sg::Brick& brick, std::span<const sg::Block> region);
bool lies_in(std::span<const sg::Block> inner, std::span<const sg::Block> region);

/// The bricks that can turn it on, and those that it can turn on; both sorted.
std::vector<sg::Brick> parents_of(const sg::Model& model, const sg::Extent& extent, const sg::Brick& brick);
std::vector<sg::Brick> children_of(const sg::Model& model, const sg::Extent& extent, const sg::Brick& brick);

}  // namespace sgc
