#include "runtime/scenes/batches.h"

#include <algorithm>
#include <utility>

namespace sg {

std::size_t batch_size(const Model& model, const Extent& extent, const EngineOptions& options) {
  // A sweep has a thread for a twelfth of the points at a time, so two million of them fill the largest cards.
  constexpr double busy_points = 2e6;
  constexpr double most_bricks = 3e7;
  if (options.device == Device::Cpu || options.memory_limit > 0) return 1;
  double points = 1;
  double bricks = 1;
  for (const Grid& grid : grids_of(model, extent)) {
    points = std::max(points, static_cast<double>(grid.count()));
    bricks += static_cast<double>(grid.count());
  }
  return std::clamp<std::size_t>(static_cast<std::size_t>(std::min(busy_points / points, most_bricks / bricks)), 1,
                                 largest_batch);
}

std::vector<std::exception_ptr> SideBySide::run(const ParallelFor& parallel_for, std::size_t count,
                                                const std::function<void(std::size_t)>& task) {
  std::vector<std::exception_ptr> thrown(count);
  caller_ = std::this_thread::get_id();
  parallel_for(count, [&](std::size_t index) {
    try {
      if (stopped_) throw Cancelled();
      task(index);
    } catch (...) {
      thrown[index] = std::current_exception();
    }
  });
  caller_.reset();
  if (stopped_.exchange(false)) std::rethrow_exception(std::exchange(cause_, nullptr));
  return thrown;
}

void SideBySide::report(const std::function<void()>& progress) {
  if (!caller_) return progress();
  if (stopped_) throw Cancelled();
  if (caller_ != std::this_thread::get_id()) return;
  try {
    progress();
  } catch (...) {
    cause_ = std::current_exception();
    stopped_ = true;
    throw;
  }
}

std::deque<Batches::Member> Batches::batch_from(std::size_t first) const {
  std::deque<Member> batch;
  std::size_t room = most_;
  for (std::size_t image = first; image < images_.count && batch.size() < room; image += images_.step) {
    const Extent extent = images_.extent(image);
    room = std::min(room, batch_size(*model_, extent, options_));
    if (batch.size() < room) batch.push_back({image, extent});
  }
  return batch;
}

/// An image takes a lane whose engine has its size, if there is one.
void Batches::choose_lanes(std::deque<Member>& batch) {
  std::array<bool, largest_batch> taken{};
  for (const bool same_size : {true, false})
    for (Member& member : batch)
      for (std::size_t lane = 0; lane < batch.size() && member.lane == largest_batch; lane++) {
        if (taken[lane] || (same_size && last_extents_[lane] != member.extent)) continue;
        taken[lane] = true;
        member.lane = lane;
        last_extents_[lane] = member.extent;
      }
}

std::size_t Batches::finish(std::size_t image, const Work& work) {
  if (options_.device == Device::Cpu) {
    work(image, 0);
    return 0;
  }
  if (done_.empty() || done_.front().image != image) {
    done_.clear();
    std::deque<Member> batch = batch_from(image);
    choose_lanes(batch);
    const std::vector<std::exception_ptr> thrown =
        tasks_.run(options_.parallel_for ? options_.parallel_for : thread_pool(), batch.size(),
                   [&](std::size_t index) { work(batch[index].image, batch[index].lane); });
    for (std::size_t index = 0; index < batch.size(); index++) batch[index].thrown = thrown[index];
    done_ = std::move(batch);
  }
  const Member member = done_.front();
  done_.pop_front();
  try {
    if (member.thrown) std::rethrow_exception(member.thrown);
    return member.lane;
  } catch (const Cancelled&) {
    throw;
  } catch (const ImpossibleEvidence&) {
    throw;
  } catch (const std::runtime_error&) {
    done_.clear();
  }
  images_.release();
  last_extents_ = {member.extent};
  work(image, 0);
  most_ = std::max<std::size_t>(1, most_ / 2);  // It was the others that took its memory.
  return 0;
}

}  // namespace sg
