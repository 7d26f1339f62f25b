#pragma once

#include <vector>

#include "runtime/data_models/windows/cells.h"

namespace sg::weberized {

/// A block of cells. It includes its left and top, but not its right and bottom.
struct Rectangle {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;
};

/// A width and a height in cells.
struct Shape {
  int columns = 1;
  int rows = 1;

  [[nodiscard]] int cells() const { return columns * rows; }
  bool operator==(const Shape&) const = default;
};

/// Weights on some channels of a level. At the point (x, y), its first cell is (x - columns / 2, y - rows / 2).
struct Pattern {
  Shape shape;
  std::vector<int> channels;
  std::vector<float> weights;  ///< [channel, row, column].
};

/// Several values for each of a block of cells, with zeros round it as far as a pattern reaches.
class Level {
 public:
  static constexpr int reach = windows::most_cells / 2;

  Level(const Shape& shape, int channels)
      : shape_(shape), channels_(channels), values_(start(channels, reach) + (2 * reach)) {}

  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] int channels() const { return channels_; }
  [[nodiscard]] std::ptrdiff_t stride() const { return shape_.columns + reach; }
  [[nodiscard]] const float* line(int channel, int row) const { return &values_[start(channel, row)]; }
  [[nodiscard]] float* line(int channel, int row) { return &values_[start(channel, row)]; }

 private:
  /// Neighbouring rows and channels share the zeros between them.
  [[nodiscard]] std::ptrdiff_t start(std::ptrdiff_t channel, int row) const {
    return reach + (((channel * (shape_.rows + reach)) + reach + row) * stride());
  }

  Shape shape_;
  int channels_;
  std::vector<float> values_;
};

}  // namespace sg::weberized
