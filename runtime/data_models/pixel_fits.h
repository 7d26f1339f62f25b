#pragma once

#include "runtime/data_models/data_model.h"

namespace sg {

/// How EM fits the arguments of the per-pixel models.
ArgumentFit gaussian_fit();
ArgumentFit poisson_fit();
ArgumentFit logit_fit();
ArgumentFit histogram_fit();

}  // namespace sg
