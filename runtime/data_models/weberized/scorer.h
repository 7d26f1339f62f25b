#pragma once

#include "runtime/data_models/weberized/reading.h"
#include "runtime/grammar/parse_scorer.h"

namespace sg::weberized {

/// Gives each proposal that has a reading, or a part with one, the joint ratio of the best of its likeliest poses. Of
/// objects that overlap too much, it keeps the best.
std::shared_ptr<const ParseScorer> make_scorer(Readings readings);

}  // namespace sg::weberized
