#pragma once

#include <cstdint>
#include <vector>

#include "runtime/data_models/windows/cells.h"

namespace sg::hog {

using namespace windows;

/// Of a cell: 18 signed orientations, 9 unsigned ones, 4 energies, and one that says that it is in the image.
constexpr int channels = 32;
constexpr int per_word = 4;
constexpr int words = channels / per_word;
/// No feature is greater, so two products with a signed byte add up within 16 bits.
constexpr int greatest_feature = 127;

/// Cells as [row, column, channel].
using Cells = std::vector<std::uint8_t>;

/// Histograms of oriented gradients at the points of a lattice. A cell is two points wide, so neighbours overlap.
class Level {
 public:
  Level(const Octaves& image, const Lattice& lattice, int columns, int rows);
  /// All of the image, on a lattice through (0, 0) with these steps.
  static Level covering(const Octaves& image, const Lattice& steps);

  [[nodiscard]] const Lattice& lattice() const { return lattice_; }
  [[nodiscard]] int columns() const { return columns_; }
  [[nodiscard]] int rows() const { return rows_; }

  /// Four channels of each point of a row, a byte each from the lowest up. Zeros lie to either side as far as a filter
  /// reaches, and a block of `slack` more may be read.
  [[nodiscard]] const std::uint32_t* line(int row, int word) const { return &words_[start(row, word)]; }
  /// From one word's line to the next one's.
  [[nodiscard]] std::ptrdiff_t stride() const { return columns_ + most_cells; }
  static constexpr int slack = 64;

  /// A block of points `step` apart. Those outside the level are 0.
  [[nodiscard]] Cells cut(int left, int top, int columns, int rows, int step) const;

 private:
  [[nodiscard]] std::ptrdiff_t start(int row, int word) const {
    return most_cells + (((std::ptrdiff_t{row} * words) + word) * stride());
  }

  Lattice lattice_;
  int columns_;
  int rows_;
  std::vector<std::uint32_t> words_;
};

}  // namespace sg::hog
