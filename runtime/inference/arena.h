#pragma once

#include <atomic>
#include <cstddef>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "runtime/inference/number.h"
#include "runtime/inference/workers.h"

namespace sg::bp {

/// The bytes that an engine's arenas may take between them.
struct MemoryBudget {
  Word limit = 0;
  std::atomic<Word> used = 0;
};

/// Zeroed memory that lasts as long as the arena, on huge pages: faulting in small ones costs several sweeps.
class Arena {
 public:
  /// `purpose` names the memory in the error for a spent budget.
  Arena(MemoryBudget& budget, std::string purpose) : budget_(budget), purpose_(std::move(purpose)) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  /// Aligned to a cache line. Safe to call from several threads.
  std::byte* allocate(Word bytes);

  /// Faults in what has been allocated so far, on all the threads.
  void populate(Workers& workers);

 private:
  MemoryBudget& budget_;
  std::string purpose_;
  std::mutex mutex_;
  std::vector<std::span<std::byte>> mappings_;
  std::vector<std::span<std::byte>> used_;  ///< Of each mapping.
  std::span<std::byte> free_;
  Word allocated_ = 0;
};

/// Such as "1.5 GB".
std::string describe_bytes(double bytes);

}  // namespace sg::bp
