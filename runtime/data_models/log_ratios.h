#pragma once

#include <span>

#include "runtime/grammar/grammar.h"

namespace sg {

/// Adds one source of evidence to another. Throws ImpossibleEvidence if one forces a brick on and the other off.
void add_log_ratios(std::span<float> sum, std::span<const float> more, const Symbol& symbol);

}  // namespace sg
