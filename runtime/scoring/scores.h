#pragma once

#include <array>
#include <string>

#include "runtime/scoring/tally.h"

namespace sg {

/// How well probabilities agree with one symbol's ground truth.
struct Scores {
  struct Measure {
    std::string key;   ///< In JSON.
    std::string name;  ///< In a table.
    double value = 0;  ///< NaN where it is undefined, as precision is when nothing is found.
  };
  using Points = std::vector<std::array<double, 2>>;

  std::vector<Measure> measures;
  Points precision_recall;  ///< Recall, precision.
  Points tolerant;          ///< Masks only: the same, within the tolerance.
  Points roc;               ///< Masks only: the shares found of the samples that are off, and of those that are on.
  Points calibration;       ///< Mean probability, and the share that is true.
  Points localisation;      ///< Labels only: a distance, and the share of the labels found within it.

  /// Throws std::out_of_range if there is no such measure.
  [[nodiscard]] double operator[](std::string_view key) const;
};

/// What is at least as probable as `threshold` counts as found, where a measure needs a decision.
Scores mask_scores(const Tally& tally, double within, double threshold);
Scores object_scores(const Tally& tally, double threshold);

}  // namespace sg
