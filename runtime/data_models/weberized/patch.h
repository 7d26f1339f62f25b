#pragma once

#include "runtime/data_models/weberized/features.h"

namespace sg::weberized {

/// The features round one point.
struct FeaturePatch {
  Shape shape;
  std::vector<float> values;  ///< [channel, row, column].

  /// With the pattern this far from the patch's point. It must lie within the patch.
  [[nodiscard]] float correlate(const Pattern& pattern, int x, int y) const;
  /// Adds a share of the features under a pattern there to its weights.
  void add_to(Pattern& pattern, int x, int y, float share) const;
};

/// Round the lattice's origin. Throws Error.
FeaturePatch cut_patch(FeatureCache& cache, const Recipe& recipe, const windows::Lattice& lattice, const Shape& shape);

}  // namespace sg::weberized
