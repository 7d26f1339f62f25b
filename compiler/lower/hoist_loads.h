#pragma once

#include "compiler/ir/ir.h"

namespace sgc::lower {

/// Moves the loads of messages to the start of each run of straight code, so that a thread waits for memory once
/// rather than once a brick. Only for kernels in which no load reads what the same thread has stored.
///
///     %3 = load %1; store %2 %3; %5 = load %4   becomes   %3 = load %1; %5 = load %4; store %2 %3
ir::Kernel hoist_loads(const ir::Kernel& kernel);

}  // namespace sgc::lower
