#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/grammar/grid.h"

namespace sg {

/// The grid points of one plane that lie in a region, both corners included.
struct Block {
  int plane = 0;
  Grid grid;
  Offset low{};
  Offset high{};

  bool operator==(const Block&) const = default;
  [[nodiscard]] std::int64_t count() const;
  /// Calls visit(Grid::index) for each point, in ascending order.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (int z = low[2]; z <= high[2]; z++)
      for (int y = low[1]; y <= high[1]; y++)
        for (int x = low[0]; x <= high[0]; x++) visit(grid.index({x, y, z}));
  }
};

/// A pose, perhaps given in part. It stands for the event that at least one of its bricks is on.
struct Region {
  struct Interval {
    double low = 0;
    double high = 0;
  };
  int symbol = 0;
  std::array<std::optional<Interval>, 3> position;  ///< x, y, z in the grammar's units; none is the whole axis.
  std::vector<int> planes;                          ///< Those with the attribute values asked for, ascending.
  std::string text;                                 ///< As written, for messages.
  std::vector<Block> blocks;  ///< If there are any, they are its bricks, whatever the position and the planes say.
};

struct Given {
  Region region;
  bool on = true;  ///< False: every brick of the region is off.
};

/// Reads `NOSE(18..22, 30..34)`, `EYE(15, 29, s = 80)`, `EYE(y = 29)` or `FACE`. Throws Error.
Region parse_region(const Model& model, std::string_view text);

/// Reads a region, or `!` and a region. Throws Error.
Given parse_given(const Model& model, std::string_view text);

/// A region's bricks, with its coordinates snapped to each plane's grid. Throws Error if it lies outside the image.
std::vector<Block> blocks_of(const Model& model, const Extent& extent, const Region& region);

}  // namespace sg
