#pragma once

#include "runtime/data_models/data_model.h"
#include "runtime/data_models/hog/filter.h"

namespace sg::hog {

/// How the filter lies on the bricks of one plane.
struct Window {
  /// Reads `cells` and `cell`.
  explicit Window(Arguments& arguments);

  Shape shape;
  double cell = 1;  ///< In the grammar's units.
  double angle = 0;
  bool mirrored = false;

  /// Half a cell apart in the brick's frame, through (0, 0).
  [[nodiscard]] Placement placement() const { return {cell / 2, angle, mirrored}; }
  [[nodiscard]] Lattice lattice() const { return placement().lattice(); }
  /// The features of the whole image, which every window with the same lattice shares. Throws Error.
  [[nodiscard]] const Level& level(FeatureCache& cache) const;
};

}  // namespace sg::hog
