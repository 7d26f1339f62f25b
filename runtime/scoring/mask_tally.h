#pragma once

#include "runtime/scoring/tally.h"
#include "runtime/support/image.h"

namespace sg {

/// Counts each sample's probability against a mask of 1, 0 and NaN for unknown. `within` is a Euclidean distance in
/// the grammar's units. Throws Error if it spans an unreasonable number of samples.
void tally_mask(const ImageLayout& layout, std::span<const float> probabilities, std::span<const float> mask,
                double within, const Tally& tally);

}  // namespace sg
