#pragma once

#include <atomic>

#include "runtime/support/parallel.h"

namespace sg::bp {

/// Runs an engine's tasks, and notes whether any float in them left its range.
class Workers {
 public:
  explicit Workers(ParallelFor parallel_for) : parallel_for_(std::move(parallel_for)) {}

  /// Tasks run with subnormal floats flushed to zero. Their exceptions are thrown from here, not through the host.
  void run(std::size_t count, const std::function<void(std::size_t)>& task);

  [[nodiscard]] bool overflowed() const { return overflowed_; }
  [[nodiscard]] bool underflowed() const { return underflowed_; }
  void clear_range() { overflowed_ = underflowed_ = false; }

 private:
  ParallelFor parallel_for_;
  std::atomic<bool> overflowed_ = false;
  std::atomic<bool> underflowed_ = false;
};

}  // namespace sg::bp
