#pragma once

#include <functional>
#include <vector>

#include "runtime/data_models/piece.h"
#include "runtime/support/image.h"

namespace sg::filters {

/// A smoothed image, with a margin of one sample on each axis that is longer than 1, for its differences.
struct Smoothed {
  std::vector<float> values;
  std::array<std::int64_t, 3> stride{};  ///< 0 on an axis of one sample.
  std::int64_t origin = 0;

  [[nodiscard]] const float* at(const std::array<int, 3>& sample) const {
    return &values[origin + (sample[0] * stride[0]) + (sample[1] * stride[1]) + (sample[2] * stride[2])];
  }
};

/// By a Gaussian, whose sigma is in the grammar's units. The image is mirrored at its edges.
Smoothed smooth(const ImageLayout& layout, std::span<const float> samples, double sigma);

/// As FeatureCache::of_whole_image.
using WholeImage = std::function<const Statistics*(const char* name, std::span<const float> values)>;

/// Each sample's distance from the mean within `radius` of it, in units of the mean distance there, so that neither
/// brightness nor contrast matters. A radius of 0 keeps the values. A missing sample counts as the image's mean.
std::vector<float> local_contrast(const ImageLayout& layout, std::span<const float> samples, double radius,
                                  const WholeImage& of_whole = {});

}  // namespace sg::filters
