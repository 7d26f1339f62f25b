#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

namespace sg::stand_in {

using Address = std::uint64_t;

/// A device's memory. The host crashes if it touches these addresses, and fresh memory holds NaNs.
class Memory {
 public:
  /// The bytes of one allocation.
  struct Block {
    Address first = 0;
    std::size_t size = 0;
    std::byte* bytes = nullptr;
    [[nodiscard]] bool has(Address address, std::size_t count) const {
      return address - first < size && count <= size - (address - first);
    }
  };

  Address allocate(std::size_t bytes);
  /// Returns whether it was an allocation.
  bool release(Address address);

  /// The allocation around an address, or an empty one.
  [[nodiscard]] Block find(Address address) const;
  [[nodiscard]] std::size_t used() const { return used_; }

 private:
  std::map<Address, std::vector<std::byte>> blocks_;
  std::size_t used_ = 0;
};

}  // namespace sg::stand_in
