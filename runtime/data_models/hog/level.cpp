#include "runtime/data_models/hog/level.h"

#include <algorithm>

#include "runtime/data_models/hog/tile.h"
#include "runtime/data_models/windows/placement.h"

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
  const LatticeBlock block = covering_block(image.layout().extent(), steps);
  return {image, block.lattice, block.columns, block.rows};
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
