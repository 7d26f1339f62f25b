#pragma once

#include "runtime/turing/replay.h"

namespace sg::turing {

/// Fits the answers of some scenes as a sum of their agreements with each entry, by ridge regression, and returns the
/// fit for a scene that agrees with all of them. Unlike a frequency it can use every entry, but only their separate
/// effects.
double regress_on_history(const Replay& replay, const Selection& selection, const Answers& answers);

}  // namespace sg::turing
