#pragma once

#include "runtime/data_models/hog/level.h"
#include "runtime/data_models/windows/placement.h"

namespace sg::hog {

/// A window's size in cells.
struct Shape {
  int columns = 1;
  int rows = 1;

  [[nodiscard]] int features() const { return columns * rows * channels; }
  bool operator==(const Shape&) const = default;
};

/// A linear filter. Its sums are whole numbers, so every processor gives the same scores.
struct Filter {
  Shape shape;
  std::vector<std::int8_t> weights;  ///< As Cells.
  float unit = 0;                    ///< The score of a sum of 1.
  float bias = 0;
};

/// The instructions that sum the products, slowest first.
enum class Instructions : std::uint8_t { Portable, Avx2, Avx512Vnni };
Instructions fastest_instructions();

/// The filter's score with its centre on every `step`th point.
ScoreMap correlate(const Level& level, const Filter& filter, int step = 1,
                   Instructions instructions = fastest_instructions());

}  // namespace sg::hog
