#pragma once

#include "runtime/support/ranks.h"

/// The entry point of the module that holds MPI. The caller owns the result.
extern "C" sg::Ranks* sg_join_ranks();
