#pragma once

#include "runtime/data_models/templates/settings.h"
#include "runtime/data_models/training.h"

namespace sg::templates {

/// Calibration tries each fold of the examples on templates that were fitted to the others.
constexpr int folds = 5;

/// The windows that one symbol learns from. None is flat or has a missing sample.
struct Examples {
  Recipe recipe;
  /// For each object, its window at every zoom and turn, with a margin for the shifts: [warp, row, column].
  std::vector<std::vector<float>> objects;
  std::vector<int> fold;                 ///< By object. An object and its mirror image share one.
  std::vector<std::vector<float>> rest;  ///< The windows of random bricks where the symbol is not.

  [[nodiscard]] int poses() const { return recipe.search.warps() * recipe.search.shifts(); }
  /// The pose that the label gives.
  [[nodiscard]] int labelled_pose() const { return poses() / 2; }
  /// The log prior of each pose. It favours the labelled one, which keeps the templates centred.
  [[nodiscard]] std::vector<float> pose_priors() const;
  /// Where each of these pixels lies from the start of a pose.
  [[nodiscard]] std::vector<int> offsets(std::span<const int> pixels) const;
  /// An object's pixels at those offsets, in one pose.
  void cut(std::size_t object, int pose, std::span<const int> offsets, float* out) const;
};

/// One pass over the images, for all the subjects. Throws Error if one of them has too little to learn from.
std::vector<Examples> gather_examples(Training& training);

}  // namespace sg::templates
