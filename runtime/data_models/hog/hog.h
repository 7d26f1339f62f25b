#pragma once

#include "runtime/data_models/data_model.h"

namespace sg {

/// hog(cells, cell, mirror, ceiling, sharpness, gain, bias): a linear filter on histograms of oriented gradients.
DataModelKind hog_kind();

}  // namespace sg
