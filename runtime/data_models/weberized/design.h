#pragma once

#include "runtime/data_models/weberized/features.h"

namespace sg::weberized {

/// The arguments of one plane's `observe`; see docs/data-models.md.
struct Design {
  explicit Design(Arguments& arguments);

  Shape shape;
  windows::Placement placement;  ///< A cell apart.
  Recipe recipe;
  /// Which of the symbol's templates the plane has. Scale, angle and side move a template, and any other attribute
  /// chooses one.
  int look = 0;
  int looks = 1;
  double relative_cell = 1;  ///< In units of the brick's scale.
  bool statistic_a_filter = false;
  bool heavy_tails = true;
  double ridge = 0;
  double strength = 1;
  double trust = 1;
  std::optional<float> prune;
  double overlap = 1;
  float ceiling = 0;
  float sharpness = 1;
  float gain = 1;
  float bias = 0;
};

}  // namespace sg::weberized
