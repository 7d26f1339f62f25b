#pragma once

#include "runtime/data_models/training.h"

namespace sg::weberized {

/// Measures the null and makes templates, for the labelled subjects and their parts. If some subjects or filters have
/// weights and others have none, it learns only the others.
std::map<int, Weights> train(Training& training);

}  // namespace sg::weberized
