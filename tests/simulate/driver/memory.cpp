#include "tests/simulate/driver/memory.h"

#include <sys/mman.h>

#include <new>

namespace sg::stand_in {

constexpr std::size_t gap = std::size_t{1} << 20;  // So that an overrun does not land in the next allocation.

Address Memory::allocate(std::size_t bytes) {
  void* range = mmap(nullptr, bytes + gap, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (range == MAP_FAILED) throw std::bad_alloc();
  used_ += bytes;
  return blocks_.try_emplace(reinterpret_cast<Address>(range), bytes, std::byte{0xff}).first->first;
}

bool Memory::release(Address address) {
  const auto block = blocks_.extract(address);
  if (block.empty()) return false;
  munmap(reinterpret_cast<void*>(address), block.mapped().size() + gap);
  used_ -= block.mapped().size();
  return true;
}

Memory::Block Memory::find(Address address) const {
  auto found = blocks_.upper_bound(address);
  if (found == blocks_.begin()) return {};
  --found;
  const Block block{found->first, found->second.size(), const_cast<std::byte*>(found->second.data())};
  return block.has(address, 1) ? block : Block{};
}

}  // namespace sg::stand_in
