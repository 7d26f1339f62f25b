#pragma once

#include <compare>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/inference/number.h"

namespace sg::cuda {

constexpr int block_threads = 64;

/// One kernel on `count` tasks that lie `stride` bytes apart, with at least `threads` threads for each.
struct Launch {
  Word kernel = 0;
  Word task = 0;
  Word threads = 0;
  Word count = 1;
  Word stride = 0;
  /// For a kernel that also takes its one task by value: the task's words.
  std::shared_ptr<const std::vector<Word>> words;
  auto operator<=>(const Launch&) const = default;
};

/// Work that runs in the order given. One thread at a time may use a stream. Addresses are the device's, and a span may
/// lie in either memory.
class Stream {
 public:
  virtual ~Stream() = default;

  /// These may return before the work is done, but are then finished with the host's pageable memory.
  virtual void run(std::span<const Launch> launches) = 0;
  virtual void upload(Word to, std::span<const std::byte> from) = 0;

  /// Waits for all the work so far.
  virtual void download(std::span<std::byte> to, Word from) = 0;
};

/// What the solver needs of a GPU. Safe to call from several threads. Failures are thrown as Error.
class Device {
 public:
  virtual ~Device() = default;

  [[nodiscard]] virtual std::string name() = 0;
  [[nodiscard]] virtual Word free_memory() = 0;

  /// See GpuArrays::holds.
  virtual bool holds(const void* address) = 0;

  /// Returns 0 if there is not enough.
  virtual Word allocate(Word bytes) = 0;
  virtual void release(Word address) noexcept = 0;

  /// Loads a module on first use. The code must stay where it is, followed by a zero byte, while the device lives.
  virtual Word kernel(std::string_view code, const char* name) = 0;

  virtual std::unique_ptr<Stream> make_stream() = 0;
};

/// Loads the CUDA driver and opens the first visible GPU, in the context that other CUDA libraries share.
std::shared_ptr<Device> open_device();

}  // namespace sg::cuda
