#pragma once

#include "runtime/support/ranks.h"

namespace sg {

/// The ranks that mpirun started, or this process alone if it did not. MPI is loaded only in the first case, and
/// there may then be one call in a process. Throws Error under mpirun if the build has no MPI.
std::shared_ptr<const Ranks> launched_ranks();

}  // namespace sg
