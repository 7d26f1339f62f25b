#pragma once

#include "runtime/data_models/training.h"

namespace sg::templates {

/// Learns and calibrates a mixture for each subject.
std::map<int, Weights> train(Training& training);

}  // namespace sg::templates
