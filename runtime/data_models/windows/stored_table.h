#pragma once

#include "runtime/data_models/weights.h"

namespace sg::windows {

/// Throws Error unless the table is there, with this many numbers, all within ±limit.
const std::vector<double>& stored_table(const Weights& weights, const std::string& name, std::size_t size,
                                        double limit);

}  // namespace sg::windows
