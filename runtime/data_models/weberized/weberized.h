#pragma once

#include "runtime/data_models/data_model.h"

namespace sg {

/// weberized(cells, cell, ...): generative templates on Weberized filters, whose bricks may overlap.
DataModelKind weberized_kind();

}  // namespace sg
