#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace sg {

/// One entry of a kernel's tables: a count, a byte offset, an address or a number.
using Word = std::int64_t;

/// Kernels work on this many bricks at once on every target, so layouts and results do not depend on the CPU.
constexpr int lanes = 16;
constexpr Word all_lanes = (1 << lanes) - 1;

/// In the order in which they are tried: each has far more range than the last, and is slower.
enum class Numbers { Float, Double, Wide };
inline constexpr std::array all_numbers{Numbers::Float, Numbers::Double, Numbers::Wide};

constexpr const char* name_of(Numbers numbers) {
  return std::array{"float32", "float64", "wide"}[static_cast<int>(numbers)];
}

/// The natural log of the largest float or double.
constexpr double log_range(Numbers numbers) { return numbers == Numbers::Float ? 88.7 : 709.7; }

/// A non-negative number laid out like a float with a 39-bit exponent. Its bits order as its values do; 0 is zero.
struct Wide {
  static constexpr int fraction_bits = 23;
  static constexpr Word fraction_mask = (Word{1} << fraction_bits) - 1;
  static constexpr Word bias = Word{1} << 38;
  static constexpr Word one = bias << fraction_bits;
  static constexpr Word largest = 2 * one - 1;

  Word bits = 0;

  static Wide from(double value);
  static Wide from_log(double nats);
  [[nodiscard]] double log() const;
};

Wide operator+(Wide a, Wide b);
Wide operator*(Wide a, Wide b);

constexpr Word number_bytes(Numbers numbers) { return numbers == Numbers::Float ? sizeof(float) : sizeof(Wide); }
constexpr Word vector_bytes(Numbers numbers) { return lanes * number_bytes(numbers); }

/// A number as a table holds it: in the word's first bytes.
Word encode(Numbers numbers, double value);
Word encode_log(Numbers numbers, double nats);
double value_of(Numbers numbers, Word encoded);
double log_at(Numbers numbers, const std::byte* address);

/// Calls `function` with a zero of the C++ type that stands for these numbers.
template <class Function>
decltype(auto) with_type(Numbers numbers, Function&& function) {
  if (numbers == Numbers::Float) return function(float{});
  return numbers == Numbers::Double ? function(double{}) : function(Wide{});
}

void fill(Numbers numbers, std::byte* first, Word count, Word encoded);

/// to[i] += weight * from[i]
void add_scaled(Numbers numbers, std::byte* to, const std::byte* from, Word count, Word weight);

inline Word address_of(const void* pointer) { return reinterpret_cast<Word>(pointer); }
constexpr Word divide_up(Word count, Word unit) { return (count + unit - 1) / unit; }
constexpr Word round_up(Word count, Word unit) { return divide_up(count, unit) * unit; }

}  // namespace sg
