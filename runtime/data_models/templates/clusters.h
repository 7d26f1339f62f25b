#pragma once

#include <vector>

#include "runtime/data_models/templates/algebra.h"

namespace sg::templates {

/// Splits normalised patches into at most `count` groups by k-means. Each group has a 1 for its patches, and else 0.
std::vector<Vector> clusters_of(const Matrix& patches, int count);

}  // namespace sg::templates
