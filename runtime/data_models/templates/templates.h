#pragma once

#include "runtime/data_models/data_model.h"

namespace sg {

/// templates(size, components, null, ...): a generative mixture of correlation templates.
DataModelKind templates_kind();

}  // namespace sg
