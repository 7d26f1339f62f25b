#pragma once

#include "runtime/data_models/templates/correlations.h"

namespace sg::templates {

/// The log ratio of the window round each point of a block. The window's pixels are `step` times nearer to each other
/// than the points. A flat window correlates with nothing, and one with a missing sample has a log ratio of 0.
ScoreMap log_ratios_on(const LatticeBlock& points, int step, const Octaves& image, const Mixture& mixture,
                       Lanes lanes = widest_lanes());

}  // namespace sg::templates
