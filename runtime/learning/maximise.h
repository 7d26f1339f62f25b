#pragma once

#include "runtime/learning/objective.h"
#include "runtime/learning/tally.h"

namespace sg::em {

/// The M-step: sets the unknowns so that the counts, which `model` gave, and the further terms are as likely as they
/// can be. Returns how far they moved: the largest relative change of a probability, or shift in standard deviations.
double maximise(Unknowns& unknowns, const Model& model, const Counts& counts, std::vector<Term> further = {});

}  // namespace sg::em
