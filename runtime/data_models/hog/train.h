#pragma once

#include "runtime/data_models/hog/examples.h"

namespace sg::hog {

/// Fits a filter for each labelled subject, mines hard negatives for it, and calibrates it.
std::map<int, Weights> train(Training& training);

}  // namespace sg::hog
