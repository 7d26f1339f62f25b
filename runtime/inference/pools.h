#pragma once

#include "runtime/inference/schedule.h"

namespace sg::bp {

/// Lets the rival parents of a terminal take turns even though they lie in different cells.
///
/// An ordinary edge gives a parent the λ of a whole sweep ago. Where dozens of parents can explain one pixel, they
/// then all claim it and all drop it, and damping does not help. So the edges from one cell become local edges into a
/// pool, and the pools around a terminal keep each other's totals up to date. The fixed points stay the same.
void form_pools(Schedule& schedule);

}  // namespace sg::bp
