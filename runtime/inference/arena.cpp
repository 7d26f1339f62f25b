#include "runtime/inference/arena.h"

#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>
#include <utility>

#include "runtime/support/error.h"

namespace sg::bp {
namespace {

constexpr Word cache_line = 64;
constexpr Word huge_page = Word{2} << 20;
constexpr Word smallest_mapping = Word{64} << 20;
// Small problems stay on small pages: zeroing one huge page would be most of their time.
constexpr Word small_pages = Word{256} << 10;

}  // namespace

Arena::~Arena() {
  for (const auto mapping : mappings_) munmap(mapping.data(), mapping.size());
  budget_.used -= allocated_;
}

std::byte* Arena::allocate(Word bytes) {
  // The extra line keeps equal arrays off the same cache sets.
  const Word size = round_up(bytes, cache_line) + cache_line;
  const std::scoped_lock lock(mutex_);
  allocated_ += size;
  if ((budget_.used += size) > budget_.limit)
    throw Error(fmt::format("{} need more than the memory limit of {}", purpose_,
                            describe_bytes(static_cast<double>(budget_.limit))));
  if (size > std::ssize(free_)) {
    const Word length = std::max(round_up(size, huge_page), smallest_mapping) + 2 * huge_page;
    void* mapped = mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapped == MAP_FAILED)
      throw Error(fmt::format("the system has no memory left for {} ({} more)", purpose_,
                              describe_bytes(static_cast<double>(size))));
    const std::span mapping = mappings_.emplace_back(static_cast<std::byte*>(mapped), length);
    const Word huge_start = round_up(address_of(mapped) + small_pages, huge_page) - address_of(mapped);
    madvise(mapping.data() + huge_start, length - huge_start, MADV_HUGEPAGE);
    free_ = mapping.subspan(huge_start - small_pages);
    used_.push_back(free_.first(0));
  }
  std::byte* first = free_.data();
  free_ = free_.subspan(size);
  used_.back() = {used_.back().data(), free_.data()};
  return first;
}

void Arena::populate(Workers& workers) {
  constexpr Word page = 4096;
  constexpr Word worth_sharing = Word{24} << 20;
  std::vector<std::span<std::byte>> pieces;
  for (const auto used : used_)
    for (Word at = 0, end = small_pages; at < std::ssize(used); at = std::exchange(end, end + huge_page))
      pieces.push_back(used.subspan(at, std::min(end, std::ssize(used)) - at));
  // A few pages come soonest to the caller's core, which keeps those that it freed last.
  const std::size_t tasks = allocated_ < worth_sharing ? 1 : pieces.size();
  workers.run(tasks, [&](std::size_t task) {
    for (std::size_t piece = task; piece < pieces.size(); piece += tasks)
      for (Word at = 0; at < std::ssize(pieces[piece]); at += page)
        std::atomic_ref(reinterpret_cast<unsigned char&>(pieces[piece][at])).fetch_or(0, std::memory_order_relaxed);
  });
}

std::string describe_bytes(double bytes) {
  for (const char* unit : {"bytes", "kB", "MB", "GB"}) {
    if (bytes < 999.5) return fmt::format("{:.3g} {}", bytes, unit);
    bytes /= 1024;
  }
  return fmt::format("{:.3g} TB", bytes);
}

}  // namespace sg::bp
