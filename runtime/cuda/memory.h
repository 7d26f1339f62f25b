#pragma once

#include <string>
#include <utility>
#include <vector>

#include "runtime/cuda/device.h"
#include "runtime/inference/arena.h"

namespace sg::cuda {

/// One allocation on a device. Its contents start undefined.
class Buffer {
 public:
  Buffer() = default;
  /// Throws Error, with the amount that `purpose` needs, if the device or the budget lacks the room.
  Buffer(Device& device, bp::MemoryBudget& budget, Word bytes, const std::string& purpose);

  [[nodiscard]] Word address() const { return held_ ? held_->address : 0; }
  [[nodiscard]] Word bytes() const { return held_ ? held_->bytes : 0; }

 private:
  struct Held {
    Device& device;
    bp::MemoryBudget& budget;
    Word address;
    Word bytes;
    ~Held();
  };
  std::unique_ptr<Held> held_;
};

/// Hands out consecutive ranges. Going through the same requests from 0 first gives the size to allocate.
class Cursor {
 public:
  explicit Cursor(Word first) : next_(first) {}

  Word take(Word bytes) { return std::exchange(next_, next_ + round_up(bytes, alignment)); }
  [[nodiscard]] Word end() const { return next_; }

 private:
  static constexpr Word alignment = 256;
  Word next_;
};

/// Words that the host writes and kernels read, with the host's copy of them.
class Tables {
 public:
  Tables(Device& device, bp::MemoryBudget& budget) : device_(device), budget_(budget) {}

  /// Returns their address on the device.
  Word add(std::span<const Word> words);
  [[nodiscard]] Word get(Word address);
  void set(Word address, Word value);

  /// Starts again, in the same memory.
  void clear();

  /// Sends what has changed.
  void upload(Stream& stream);

 private:
  struct Chunk {
    Buffer buffer;
    std::vector<Word> words;
    std::size_t clean = 0;      ///< Words before this are on the device,
    std::size_t dirty_end = 0;  ///< and so are those from this on.
    void touch(std::size_t first, std::size_t end);
  };
  Chunk& chunk_of(Word address);

  Device& device_;
  bp::MemoryBudget& budget_;
  std::vector<Chunk> chunks_;
  std::size_t current_ = 0;
};

}  // namespace sg::cuda
