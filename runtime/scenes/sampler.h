#pragma once

#include <cstdint>
#include <vector>

#include "runtime/grammar/grid.h"

namespace sg {

/// The bricks that are on. A parent comes before the children that it turned on.
struct Scene {
  struct Entry {
    Brick brick;
    int rule = -1;    ///< Index into Symbol::rules; -1 for a terminal.
    int parent = -1;  ///< The entry that first turned this one on; -1 for a root.
    bool operator==(const Entry&) const = default;
  };
  std::vector<Entry> bricks;
};

inline constexpr std::int64_t max_scene_bricks = 10'000'000;

/// Draws a scene by the generative process. A seed gives the same scene on any platform, and the time follows the
/// bricks that are on. Throws Error past max_scene_bricks.
Scene sample_scene(const Model& model, const Extent& extent, std::uint64_t seed);

}  // namespace sg
