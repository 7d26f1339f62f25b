#pragma once

#include <cstddef>
#include <functional>

namespace sg {

/// Calls task(i) for every i below count, in any order and on any threads, and returns when all have finished.
using ParallelFor = std::function<void(std::size_t count, const std::function<void(std::size_t)>& task)>;

/// Runs on oneTBB with at most this many threads; 0 means every core.
ParallelFor thread_pool(int threads = 0);

}  // namespace sg
