#include "runtime/support/parallel.h"

#ifdef SG_WITHOUT_TBB

sg::ParallelFor sg::thread_pool(int /*threads*/) {
  return [](std::size_t count, const std::function<void(std::size_t)>& task) {
    for (std::size_t i = 0; i < count; i++) task(i);
  };
}

#else

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <memory>

namespace sg {

ParallelFor thread_pool(int threads) {
  const int cores = tbb::info::default_concurrency();
  auto arena = std::make_shared<tbb::task_arena>(threads > 0 ? std::min(threads, cores) : cores);
  return [arena](std::size_t count, const std::function<void(std::size_t)>& task) {
    if (count <= 1 || arena->max_concurrency() == 1) {
      for (std::size_t i = 0; i < count; i++) task(i);
      return;
    }
    // Tasks differ greatly in size, as the planes of a pyramid do, so each may be stolen by itself.
    arena->execute([&] { tbb::parallel_for(std::size_t{0}, count, task, tbb::simple_partitioner()); });
  };
}

}  // namespace sg

#endif
