#pragma once

#include <vector>

#include "runtime/grammar/model.h"

namespace sg {

/// Notes on the loops that are known to bias belief propagation.
std::vector<Problem> advise_on_loops(const Model& model);

}  // namespace sg
