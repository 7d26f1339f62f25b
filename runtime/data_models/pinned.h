#pragma once

#include "runtime/data_models/dataset.h"

namespace sg {

/// A label with the planes that it may stand for.
struct Pinned {
  Label label;
  std::vector<int> planes;
};

/// Leaves each part only the planes that the rest of its object can reach: an eye has its face's scale.
std::vector<Pinned> pin_labels(const Model& model, std::span<const Label> labels);

}  // namespace sg
