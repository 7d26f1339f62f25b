#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace sg::turing {

/// SplitMix64: quick to seed, and the same on every platform.
class Random {
 public:
  /// Each name has a stream of its own.
  explicit Random(std::uint64_t seed, std::string_view name = "") : state_(seed) {
    for (const char letter : name) state_ = next() ^ static_cast<unsigned char>(letter);
    state_ = next();
  }

  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31U);
  }
  /// In [0, 1).
  double uniform() { return static_cast<double>(next() >> 11U) * 0x1p-53; }
  /// In [-1, 1).
  double about_zero() { return (2 * uniform()) - 1; }

  template <class Item>
  void shuffle(std::vector<Item>& items) {
    for (std::size_t left = items.size(); left > 1; left--) std::swap(items[left - 1], items[next() % left]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace sg::turing
