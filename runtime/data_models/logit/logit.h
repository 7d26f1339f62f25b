#pragma once

#include "runtime/data_models/data_model.h"

namespace sg {

/// logit(channel, gain, bias, separation): gain × sample + bias is the log likelihood ratio.
DataModelKind logit_kind();

}  // namespace sg
