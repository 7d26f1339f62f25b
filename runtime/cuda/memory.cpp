#include "runtime/cuda/memory.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/support/error.h"

namespace sg::cuda {
namespace {

constexpr Word word_bytes = sizeof(Word);
constexpr Word smallest_chunk = Word{256} << 10;

std::string describe(Word bytes) { return bp::describe_bytes(static_cast<double>(bytes)); }

}  // namespace

Buffer::Buffer(Device& device, bp::MemoryBudget& budget, Word bytes, const std::string& purpose) {
  const auto refuse = [&](const std::string& room) {
    const std::string held = budget.used > 0 ? fmt::format(" beside the {} in use", describe(budget.used)) : "";
    return Error(fmt::format("{} need {} of GPU memory{}, and {}", purpose, describe(bytes), held, room));
  };
  if (bytes > budget.limit - budget.used) throw refuse("the memory limit is " + describe(budget.limit));
  const Word address = device.allocate(bytes);
  if (address == 0) throw refuse(fmt::format("the {} has {} free", device.name(), describe(device.free_memory())));
  budget.used += bytes;
  held_ = std::make_unique<Held>(device, budget, address, bytes);
}

Buffer::Held::~Held() {
  device.release(address);
  budget.used -= bytes;
}

void Tables::Chunk::touch(std::size_t first, std::size_t end) {
  clean = clean == dirty_end ? first : std::min(clean, first);
  dirty_end = std::max(dirty_end, end);
}

Word Tables::add(std::span<const Word> words) {
  const auto bytes = static_cast<Word>(words.size_bytes());
  while (current_ < chunks_.size() &&
         std::ssize(chunks_[current_].words) * word_bytes + bytes > chunks_[current_].buffer.bytes())
    current_++;
  if (current_ == chunks_.size()) {
    const Word grown = chunks_.empty() ? smallest_chunk : 2 * chunks_.back().buffer.bytes();
    chunks_.push_back({Buffer(device_, budget_, std::max(bytes, grown), "the kernels' tables")});
  }
  Chunk& chunk = chunks_[current_];
  const std::size_t first = chunk.words.size();
  chunk.words.insert(chunk.words.end(), words.begin(), words.end());
  chunk.touch(first, chunk.words.size());
  return chunk.buffer.address() + static_cast<Word>(first) * word_bytes;
}

Tables::Chunk& Tables::chunk_of(Word address) {
  return *std::ranges::find_if(chunks_, [&](const Chunk& chunk) {
    return address >= chunk.buffer.address() && address < chunk.buffer.address() + chunk.buffer.bytes();
  });
}

Word Tables::get(Word address) {
  const Chunk& chunk = chunk_of(address);
  return chunk.words[(address - chunk.buffer.address()) / word_bytes];
}

void Tables::set(Word address, Word value) {
  Chunk& chunk = chunk_of(address);
  const std::size_t index = (address - chunk.buffer.address()) / word_bytes;
  chunk.words[index] = value;
  chunk.touch(index, index + 1);
}

void Tables::clear() {
  for (Chunk& chunk : chunks_) {
    chunk.words.clear();
    chunk.clean = chunk.dirty_end = 0;
  }
  current_ = 0;
}

void Tables::upload(Stream& stream) {
  for (Chunk& chunk : chunks_) {
    if (chunk.clean < chunk.dirty_end)
      stream.upload(chunk.buffer.address() + static_cast<Word>(chunk.clean) * word_bytes,
                    std::as_bytes(std::span(chunk.words).subspan(chunk.clean, chunk.dirty_end - chunk.clean)));
    chunk.clean = chunk.dirty_end = 0;
  }
}

}  // namespace sg::cuda
