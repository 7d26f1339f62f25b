#pragma once

#include <memory>

#include "runtime/data_models/hog/level.h"

namespace sg::hog {

/// Computes the features of a block of lattice points. Each point owns 2 × 2 pixels. Every quantity is a flat array
/// over the block and its margin, so that each step is one long loop.
class Tile {
 public:
  Tile(int columns, int rows);

  /// The block starts at the lattice's origin.
  void describe(const Octaves& image, const Lattice& lattice);
  /// As Level::line, without the zeros.
  [[nodiscard]] const std::uint32_t* line(int row, int word) const {
    return &words_[(word * size_) + ((row + margin) * stride_) + margin];
  }

 private:
  /// One point for gradients, one for pooling and two for normalising.
  static constexpr int margin = 4;

  [[nodiscard]] float* array(int index) const { return &floats_[index * size_]; }
  void find_gradients(const Octaves& image, const Lattice& lattice);
  void pool();
  void normalise();

  std::ptrdiff_t stride_;
  int rows_;
  std::ptrdiff_t size_;
  // NOLINTBEGIN(*-avoid-c-arrays): a vector would clear them first.
  std::unique_ptr<float[]> floats_;
  std::unique_ptr<std::uint32_t[]> words_;
  // NOLINTEND(*-avoid-c-arrays)
};

}  // namespace sg::hog
