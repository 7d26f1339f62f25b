#pragma once

#include <span>

#include "runtime/inference/number.h"
#include "runtime/inference/schedule.h"

namespace sg::bp {

/// Whether a number type can hold every probability of a model with room to spare.
bool fits(const Model& model, Numbers numbers);

/// Whether a float or a double that fell to zero could not have changed a belief. `strongest_message` is the
/// read-out's, and `largest_evidence` has each plane's largest log ratio.
bool underflow_is_harmless(const Model& model, const Schedule& schedule, Numbers numbers, double strongest_message,
                           std::span<const double> largest_evidence);

}  // namespace sg::bp
