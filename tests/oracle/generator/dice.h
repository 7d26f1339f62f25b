#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <vector>

namespace sg::oracle {

/// Seeded choices. It avoids the standard distributions, whose results differ between libraries.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed) {}

  /// Both ends included.
  int between(int low, int high) { return low + static_cast<int>(random_() % (high - low + 1)); }
  double real(double low, double high) { return low + (high - low) * static_cast<double>(random_() >> 11) * 0x1p-53; }
  bool chance(double probability) { return real(0, 1) < probability; }

  template <typename T>
  T pick(std::initializer_list<T> options) {
    return options.begin()[between(0, static_cast<int>(options.size()) - 1)];
  }

  /// Positive hundredths that sum to 1.
  std::vector<double> shares(int count) {
    std::vector<double> parts;
    int left = 100;
    for (int after = count - 1; after >= 0; after--) {
      const int part = after == 0 ? left : between(1, (left - after - 1) * 3 / 4 + 1);
      parts.push_back(part / 100.0);
      left -= part;
    }
    return parts;
  }

 private:
  std::mt19937_64 random_;
};

}  // namespace sg::oracle
