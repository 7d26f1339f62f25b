#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "runtime/support/area.h"

namespace sg::tiles {

/// A piece of an image, in samples.
struct Tile {
  Area window;  ///< What is worked on.
  Area core;    ///< What its results are used for. The cores of a cut hold each sample once.
  /// Where windows overlap, the overlap is a tile without a core. Summed with these signs, the windows count each
  /// sample once, and so each brick's share of the log evidence too.
  int sign = 1;
};

/// A way to cut an area.
struct Cut {
  Area::Point margin{};          ///< By which a window passes its core; a multiple of the quantum.
  Area::Point quantum{1, 1, 1};  ///< Windows start at multiples of it.
  Area::Point counts{1, 1, 1};   ///< At most this many tiles along each axis.

  /// The tiles and their overlaps, with those of one size together.
  [[nodiscard]] std::vector<Tile> tiles_of(const Tile& whole) const;
  [[nodiscard]] Area::Point largest_window(const Area::Point& size) const;
  /// The samples of all windows for each of the area's, with or without the overlaps as tiles of their own.
  [[nodiscard]] double redundancy(const Area::Point& size, bool with_overlaps = false) const;
  /// The next cut with smaller windows, if margins leave room for one.
  [[nodiscard]] std::optional<Cut> finer(const Area::Point& size) const;
  /// The first cut from this one on whose windows fit, or else the last within a bound on the redundancy.
  [[nodiscard]] Cut fitted(const Area::Point& size, double most_redundancy,
                           const std::function<bool(const Area::Point& window)>& fits) const;
};

int round_up(double length, int quantum);

}  // namespace sg::tiles
