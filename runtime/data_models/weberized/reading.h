#pragma once

#include "runtime/data_models/weberized/look.h"
#include "runtime/grammar/grid.h"

namespace sg::weberized {

/// One plane's statistics on one image. It outlasts the image.
struct Reading {
  Reading(std::shared_ptr<const Look> own_look, const Design& design, std::shared_ptr<const Features> own_features)
      : look(std::move(own_look)),
        placement(design.placement),
        overlap(design.overlap),
        features(std::move(own_features)),
        statistics(features->level, look->patterns()),
        summary(features->level, {&look->summary(), 1}) {}

  /// The level's point nearest to a brick.
  [[nodiscard]] std::array<int, 2> point_of(const Grid& grid, const Offset& at) const {
    const windows::Point point = features->lattice.locate({at[0] * grid.step, at[1] * grid.step});
    const auto [columns, rows] = features->level.shape();
    return {std::clamp(static_cast<int>(point[0] + 0.500001), 0, columns - 1),
            std::clamp(static_cast<int>(point[1] + 0.500001), 0, rows - 1)};
  }

  std::shared_ptr<const Look> look;
  windows::Placement placement;
  double overlap;  ///< See Design.
  std::shared_ptr<const Features> features;
  Responses statistics;
  Responses summary;
};

/// By plane; null for one that is not observed by this model.
using Readings = std::vector<std::shared_ptr<Reading>>;

}  // namespace sg::weberized
