#pragma once

#include "runtime/data_models/feature_cache.h"
#include "runtime/grammar/grid.h"

namespace sg {

/// A plane's points in the cache's image, which may be a piece of a larger one.
inline Grid grid_in(const FeatureCache& features, const Plane& plane) {
  Extent extent = features.image().layout.extent();
  const std::array<double, 3> shift = features.grid_shift(plane.step);
  for (int axis = 0; axis < 3; axis++) extent[axis] -= shift[axis];
  return grid_of(plane, extent);
}

/// A caller that scores only some planes says so, and a model must then not work ahead on the others.
inline void score_only_some_planes(FeatureCache& features) {
  features.shared("only some planes", [] { return true; });
}
inline bool scores_every_plane(FeatureCache& features) { return !features.holds("only some planes"); }

}  // namespace sg
