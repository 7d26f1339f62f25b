#pragma once

#include "runtime/scenes/region.h"
#include "runtime/tiles/band.h"

namespace sg::tiles {

/// The points of a grid with this step that lie in some of an image's samples.
Area points_in(const Area& samples, double step, int axes, const ImageLayout& image);

/// Where the grids of a tile's engine lie in those of the whole image. Steps need not be whole samples, so each family
/// starts at its own first point in the window.
class TileGrids {
 public:
  TileGrids(const Band& band, const ImageLayout& image, const Area& window);

  [[nodiscard]] const Extent& extent() const { return extent_; }
  /// A plane's points, by their indices in the whole grid. They may pass its end by a point or two.
  [[nodiscard]] const Area& points(int plane) const { return points_[plane]; }
  /// The same for a grid with another step that belongs to the plane's family.
  [[nodiscard]] Area points(int plane, double step) const;
  /// As ParseOptions::origins.
  [[nodiscard]] std::span<const Vector3> origins() const { return origins_; }
  /// The plane's points that lie in some samples.
  [[nodiscard]] Area points_of(int plane, const Area& samples) const;
  /// Those whose parents all lie in the tile too.
  [[nodiscard]] Area sheltered(int plane, double step) const;

  /// The part of a whole image's block that lies on some points, as a block of the tile. It may be empty.
  [[nodiscard]] std::optional<Block> within(const Block& block, const Area& points) const;

 private:
  [[nodiscard]] int first(int plane, double step, int axis) const;

  const Band& band_;
  const ImageLayout& image_;
  Area window_;
  Extent extent_{};
  std::vector<Area> points_;
  std::vector<Vector3> origins_;
};

}  // namespace sg::tiles
