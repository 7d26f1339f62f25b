#pragma once

#include "runtime/data_models/data_model.h"

namespace sg {

/// gaussian(on, off, sigma, channel): a sample is normal, with one mean where the brick is on and another elsewhere.
DataModelKind gaussian_kind();

}  // namespace sg
