#pragma once

#include <memory>

#include "runtime/inference/kernels.h"

namespace sg::oracle {

/// The GPU's kernels, schedule and memory layout, compiled for this CPU and run one thread at a time. Fresh memory
/// holds NaNs, and the seed chooses the order of each launch's threads, so that a result that depends on either shows.
std::shared_ptr<KernelSource> simulated_gpu(std::uint64_t seed = 0, Word memory = Word{8} << 30);

}  // namespace sg::oracle
