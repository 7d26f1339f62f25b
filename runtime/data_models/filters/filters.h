#pragma once

#include "runtime/data_models/data_model.h"

namespace sg {

/// filters(scales, surround, units, gain, bias, channel): a trained and calibrated combination of Gaussian derivatives,
/// for thin structures in photographs, signals and volumes.
DataModelKind filters_kind();

}  // namespace sg
