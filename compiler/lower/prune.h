#pragma once

#include "compiler/ir/ir.h"

namespace sgc::lower {

/// Removes whatever no store to memory depends on: unused values, arrays that are never read, and empty loops.
/// A forward sweep, for one, loses the sums of a terminal whose belief it does not need.
ir::Kernel prune(const ir::Kernel& kernel);

}  // namespace sgc::lower
