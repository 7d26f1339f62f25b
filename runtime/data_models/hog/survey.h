#pragma once

#include "runtime/data_models/hog/examples.h"

namespace sg::hog {

/// What a filter makes of the negative windows of some images.
struct Survey {
  static constexpr int bins = 512;
  static constexpr int bins_per_nat = 8;

  std::vector<double> counts = std::vector<double>(bins);  ///< By score; 0 is in the middle.
  std::vector<Cells> hardest;
};

/// Scores every window of an image, and keeps at most `most` of the highest peaks.
Survey survey(const Truth& truth, std::size_t entry, FeatureCache& cache, const Filter& filter, std::size_t most);

/// What turns scores into log likelihood ratios when it is added to them. The positives' scores stand for `labels`
/// objects in the images whose negatives were counted.
float calibrate(std::span<const float> positives, double labels, std::span<const double> counts);

}  // namespace sg::hog
