#pragma once

#include <algorithm>
#include <cmath>

#include "runtime/data_models/weberized/look.h"
#include "runtime/grammar/grid.h"

namespace sg::weberized {

using Cell = std::array<int, 2>;  ///< A point of a level.

/// One plane's statistics on one image. It outlasts the image.
struct Reading {
  Reading(std::shared_ptr<const Look> own_look, const Design& design, std::shared_ptr<const Features> own_features,
          const windows::Point& first_point = {})
      : look(std::move(own_look)),
        placement(design.placement),
        overlap(design.overlap),
        trust(design.trust),
        shift(first_point),
        features(std::move(own_features)),
        statistics(features->level, look->patterns()),
        summary(features->level, {&look->summary(), 1}) {}

  /// The level's point nearest to a place, counted from the grid's first point. It may be outside the level.
  [[nodiscard]] Cell point_near(const windows::Point& position) const {
    const windows::Point point = features->lattice.locate({position[0] + shift[0], position[1] + shift[1]});
    return {static_cast<int>(std::floor(point[0] + 0.500001)), static_cast<int>(std::floor(point[1] + 0.500001))};
  }
  [[nodiscard]] Cell point_of(const Grid& grid, const Offset& at) const {
    const auto [x, y] = point_near({at[0] * grid.step, at[1] * grid.step});
    return {std::clamp(x, 0, statistics.shape().columns - 1), std::clamp(y, 0, statistics.shape().rows - 1)};
  }

  std::shared_ptr<const Look> look;
  windows::Placement placement;
  double overlap;  ///< See Design.
  double trust;
  windows::Point shift;  ///< FeatureCache::grid_shift.
  std::shared_ptr<const Features> features;
  Responses statistics;
  Responses summary;
};

/// By plane; null for one that is not observed by this model.
using Readings = std::vector<std::shared_ptr<Reading>>;

}  // namespace sg::weberized
