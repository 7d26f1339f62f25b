#pragma once

#include "runtime/learning/conditions.h"
#include "runtime/learning/unknowns.h"

namespace sg::em {

/// Fits normal places to where the labels put each object's parts. EM alone would take a part beyond 3 sigma of the
/// first guess for an object of its own, and never find it. `labels` has a list for each image.
void start_from_labels(Unknowns& unknowns, const Model& model, std::span<const std::vector<Pinned>> labels);

}  // namespace sg::em
