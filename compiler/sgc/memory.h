#pragma once

#include "compiler/sgc/options.h"
#include "runtime/tiles/workload.h"

namespace sgc {

/// What a limit leaves for the engine; 0 stands for most of the machine's memory. Throws sg::Error, naming the
/// symbol that takes the most, if that is too little. On a GPU the limit is the engine's alone.
std::int64_t memory_for_engine(const sg::Model& model, const sg::Workload& work, const RunOptions& run);

}  // namespace sgc
