#pragma once

#include <functional>

#include "runtime/grammar/grid.h"
#include "runtime/inference/counts.h"
#include "runtime/inference/number.h"
#include "runtime/inference/schedule.h"

namespace sg::bp {

/// Fills in a group's planes from what its Count pass summed. `total` takes a place as cell::Task::Counts has it.
/// Wide slots get zeros.
void group_counts(const Model& model, const Schedule& schedule, const Schedule::Group& group, const Grid& grid,
                  Numbers numbers, const std::function<double(Word at)>& total, Counts& counts);

/// Where a plane's counts keep one of its slots.
Counts::Slot& counts_of(const Plane& plane, const Slot& slot, Counts::Plane& counts);

}  // namespace sg::bp
