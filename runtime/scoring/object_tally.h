#pragma once

#include "runtime/data_models/dataset.h"
#include "runtime/scenes/objects.h"
#include "runtime/scoring/tally.h"

namespace sg {

/// When a found object counts as a labelled one.
struct Matching {
  double within = 2;  ///< The greatest distance, in the grammar's units.
  double iou = 0.5;   ///< Instead, where both have a box: the least intersection over union.
};

/// Less probable objects count only towards the localisation error.
constexpr double least_detection = 1e-3;

/// Counts one symbol's objects in one image, best first, against its labels there.
/// For detection, each object in turn takes the best label that is left. For localisation, there are as many objects
/// as labels, and near pairs are made before far ones.
void tally_objects(std::span<const Object> objects, std::span<const Label> labels, const Matching& matching,
                   const Tally& tally);

}  // namespace sg
