#pragma once

#include "runtime/data_models/filters/network.h"
#include "runtime/data_models/training.h"

namespace sg::filters {

/// Describes a bounded number of bricks, from the symbol's masks if it has them and otherwise from its labels.
/// There is a bank for each of its planes. Throws Error if the ground truth is never on, or never off.
Examples draw_examples(const Training& training, int symbol, std::span<const Bank> banks);

}  // namespace sg::filters
