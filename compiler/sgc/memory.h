#pragma once

#include "runtime/tiles/workload.h"

namespace sgc {

/// What a limit leaves for the engine; 0 stands for most of the machine's memory. Throws sg::Error, naming the
/// symbol that takes the most, if that is too little.
std::int64_t memory_for_engine(const sg::Model& model, const sg::Workload& work, double limit);

}  // namespace sgc
