#pragma once

#include "runtime/data_models/data_model.h"

namespace sg {

/// poisson(on, off, channel): a sample is a count, with one mean where the brick is on and another elsewhere.
DataModelKind poisson_kind();

}  // namespace sg
