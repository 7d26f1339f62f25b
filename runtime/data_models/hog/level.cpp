#include "runtime/data_models/hog/level.h"

#include <algorithm>
#include <cmath>

#include "runtime/data_models/hog/tile.h"

namespace sg::hog {
namespace {

/// A tile of this size stays in the second-level cache.
constexpr int tile_columns = 128;
constexpr int tile_rows = 48;

/// The size of equal parts that are at most `most` long.
int even_part(int length, int most) {
  const int parts = (length + most - 1) / most;
  return (length + parts - 1) / parts;
}

}  // namespace

Level::Level(const Octaves& image, const Lattice& lattice, int columns, int rows)
    : lattice_(lattice), columns_(columns), rows_(rows), words_(start(rows, 0) + slack) {
  const int width = even_part(columns, tile_columns);
  const int height = even_part(rows, tile_rows);
  Tile tile(width, height);
  for (int top = 0; top < rows; top += height)
    for (int left = 0; left < columns; left += width) {
      tile.describe(image, {lattice.at(left, top), lattice.across, lattice.down});
      for (int row = top; row < std::min(top + height, rows); row++)
        for (int word = 0; word < words; word++)
          std::copy_n(tile.line(row - top, word), std::min(width, columns - left), &words_[start(row, word) + left]);
    }
}

Level Level::covering(const Octaves& image, const Lattice& steps) {
  constexpr double snap = 1e-6;
  const auto extent = image.layout().extent();
  Point low{};
  Point high{};
  for (const Point& corner : {Point{extent[0], 0}, Point{0, extent[1]}, Point{extent[0], extent[1]}})
    for (const int axis : {0, 1}) {
      low[axis] = std::min(low[axis], std::floor(steps.locate(corner)[axis] + snap));
      high[axis] = std::max(high[axis], std::ceil(steps.locate(corner)[axis] - snap));
    }
  return {image,
          {steps.at(low[0], low[1]), steps.across, steps.down},
          static_cast<int>(high[0] - low[0]) + 1,
          static_cast<int>(high[1] - low[1]) + 1};
}

Cells Level::cut(int left, int top, int columns, int rows, int step) const {
  Cells cells(std::size_t{channels} * columns * rows);
  auto out = cells.begin();
  for (int y = top; y < top + (rows * step); y += step)
    for (int x = left; x < left + (columns * step); x += step, out += channels) {
      if (x < 0 || x >= columns_ || y < 0 || y >= rows_) continue;
      for (int channel = 0; channel < channels; channel++)
        out[channel] = static_cast<std::uint8_t>(line(y, channel / per_word)[x] >> (8 * (channel % per_word)));
    }
  return cells;
}

}  // namespace sg::hog
