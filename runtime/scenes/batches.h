#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <exception>
#include <thread>

#include "runtime/inference/engine.h"

/// A small image fills a small part of a GPU. So several run at once, each with an engine and a stream of its own,
/// which also leaves each result just as it would be alone.
namespace sg {

constexpr std::size_t largest_batch = 8;  ///< CUDA's default number of queues.

/// How many images of this size are worth running at once. It is 1 on the CPU, and under a memory limit.
std::size_t batch_size(const Model& model, const Extent& extent, const EngineOptions& options);

/// Tasks that run at once, report to one thread, and stop together.
class SideBySide {
 public:
  /// Returns what each task threw. Throws what a report threw.
  std::vector<std::exception_ptr> run(const ParallelFor& parallel_for, std::size_t count,
                                      const std::function<void(std::size_t)>& task);

  /// Calls `progress`, except on the other threads of a run(). There it throws Cancelled once `progress` has thrown.
  void report(const std::function<void()>& progress);

 private:
  std::optional<std::thread::id> caller_;
  std::exception_ptr cause_;
  std::atomic<bool> stopped_ = false;
};

/// Works through images in order, a batch at a time.
class Batches {
 public:
  struct Images {
    std::size_t count = 0;
    std::size_t step = 1;  ///< From one image to the next that is this process's.
    std::function<Extent(std::size_t image)> extent;
    /// Frees all that it can of the GPU's memory.
    std::function<void()> release;
  };
  /// The images of a batch have different lanes, each below largest_batch, in which to keep an engine and a result.
  using Work = std::function<void(std::size_t image, std::size_t lane)>;

  Batches(std::shared_ptr<const Model> model, EngineOptions options, Images images)
      : model_(std::move(model)), options_(std::move(options)), images_(std::move(images)) {}

  /// Does the work for an image, and for those after it in its batch, unless it is done. Returns its lane, or throws
  /// what the work threw. On a GPU, work that fails is tried again, alone and after a release.
  std::size_t finish(std::size_t image, const Work& work);

  /// As SideBySide::report.
  void report(const std::function<void()>& progress) { tasks_.report(progress); }

 private:
  struct Member {
    std::size_t image = 0;
    Extent extent{};
    std::size_t lane = largest_batch;
    std::exception_ptr thrown;
  };

  [[nodiscard]] std::deque<Member> batch_from(std::size_t first) const;
  void choose_lanes(std::deque<Member>& batch);

  std::shared_ptr<const Model> model_;
  EngineOptions options_;
  Images images_;
  SideBySide tasks_;
  std::deque<Member> done_;
  std::array<Extent, largest_batch> last_extents_{};  ///< By lane.
  std::size_t most_ = largest_batch;
};

}  // namespace sg
