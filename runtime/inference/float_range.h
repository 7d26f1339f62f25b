#pragma once

#include <span>

#include "runtime/inference/schedule.h"

namespace sg::bp {

/// Whether float32 can hold every probability of a model with room to spare.
bool fits_float(const Model& model);

/// Whether a float that fell to zero could not have changed a belief, provided that no message was huge.
/// `largest_evidence` has each plane's largest log ratio.
bool underflow_is_harmless(const Model& model, const Schedule& schedule, std::span<const double> largest_evidence);

}  // namespace sg::bp
