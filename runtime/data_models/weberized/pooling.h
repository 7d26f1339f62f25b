#pragma once

#include "runtime/data_models/weberized/features.h"

namespace sg::weberized {

/// A filter's mean, and that of its square, in each cell of a block.
struct Pooled {
  explicit Pooled(const Shape& shape) : means(shape.cells()), squares(shape.cells()) {}
  std::vector<float> means;
  std::vector<float> squares;
};

struct Term {
  std::ptrdiff_t offset = 0;
  float weight = 0;
};

/// Sets out[i] to the sum of weight × values[i + offset] over the terms, of which there is at least one.
void sum_terms(const float* values, std::span<const Term> terms, std::ptrdiff_t count, float* out);

/// For a filter without taps.
void pool_values(const windows::Octaves& source, float gain, const windows::LatticeBlock& block, Pooled& cells);

/// The pixels under a block of cells, for the filters with taps. A cell's weights fall away over twice its width, so
/// that it changes smoothly as the image moves.
class KernelPool {
 public:
  KernelPool(const windows::Octaves& brightness, float gain, const windows::LatticeBlock& block);
  void pool(const Filter& filter, Pooled& cells);

 private:
  Shape shape_;
  float gain_;
  std::ptrdiff_t width_;  ///< Of the pixels that are pooled, rounded up to whole vectors.
  std::ptrdiff_t stride_;
  std::unique_ptr<float[]> pixels_;  // A vector would clear them first.
  std::vector<float> lines_;
};

}  // namespace sg::weberized
