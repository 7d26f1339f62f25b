#include "runtime/inference/number.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <numbers>

namespace sg {
namespace {

static_assert(std::endian::native == std::endian::little, "a float must lie in a word's first bytes");

constexpr std::int32_t float_one = std::bit_cast<std::int32_t>(1.0F);

Word exponent(Wide number) { return (number.bits >> Wide::fraction_bits) - Wide::bias; }

float mantissa(Wide number) {
  return std::bit_cast<float>(static_cast<std::int32_t>(number.bits & Wide::fraction_mask) | float_one);
}

Wide scaled(float factor, Word power) {
  const Word biased = std::clamp(power + Wide::bias, Word{0}, 2 * Wide::bias);
  const Word bits = (biased << Wide::fraction_bits) + (std::bit_cast<std::int32_t>(factor) - float_one);
  return {std::clamp(bits, Word{0}, Wide::largest)};
}

template <class T>
T decode(Word word) {
  if constexpr (std::is_same_v<T, float>)
    return std::bit_cast<float>(static_cast<std::int32_t>(word));
  else
    return std::bit_cast<T>(word);
}

}  // namespace

Wide Wide::from(double value) {
  if (value <= 0) return {};
  if (std::isinf(value)) return {largest};
  int power = 0;
  const double fraction = std::frexp(value, &power);
  return scaled(static_cast<float>(fraction), power);
}

Wide Wide::from_log(double nats) {
  const double doublings = nats * std::numbers::log2e;
  if (doublings <= -static_cast<double>(bias)) return {};
  const double whole = std::floor(std::min(doublings, static_cast<double>(bias)));
  return scaled(static_cast<float>(std::exp2(std::min(doublings - whole, 1.0))), static_cast<Word>(whole));
}

double Wide::log() const {
  if (bits == 0) return -std::numeric_limits<double>::infinity();
  return std::log(static_cast<double>(mantissa(*this))) + static_cast<double>(exponent(*this)) * std::numbers::ln2;
}

Wide operator+(Wide a, Wide b) {
  if (a.bits < b.bits) std::swap(a, b);
  const Word gap = exponent(a) - exponent(b);
  if (b.bits == 0 || gap > Wide::fraction_bits + 1) return a;
  return scaled(mantissa(a) + mantissa(b) / static_cast<float>(1 << gap), exponent(a));
}

Wide operator*(Wide a, Wide b) {
  if (a.bits == 0 || b.bits == 0) return {};
  return scaled(mantissa(a) * mantissa(b), exponent(a) + exponent(b));
}

Word encode(Numbers numbers, double value) {
  if (numbers == Numbers::Float) return std::bit_cast<std::int32_t>(static_cast<float>(value));
  return numbers == Numbers::Double ? std::bit_cast<Word>(value) : Wide::from(value).bits;
}

Word encode_log(Numbers numbers, double nats) {
  return numbers == Numbers::Wide ? Wide::from_log(nats).bits : encode(numbers, std::exp(nats));
}

double value_of(Numbers numbers, Word encoded) {
  if (numbers == Numbers::Float) return decode<float>(encoded);
  return numbers == Numbers::Double ? decode<double>(encoded) : std::exp(Wide{encoded}.log());
}

double log_at(Numbers numbers, const std::byte* address) {
  Word word = 0;
  std::memcpy(&word, address, number_bytes(numbers));
  return numbers == Numbers::Wide ? Wide{word}.log() : std::log(value_of(numbers, word));
}

void fill(Numbers numbers, std::byte* first, Word count, Word encoded) {
  with_type(numbers, [&]<class T>(T) { std::fill_n(reinterpret_cast<T*>(first), count, decode<T>(encoded)); });
}

void add_scaled(Numbers numbers, std::byte* to, const std::byte* from, Word count, Word weight) {
  with_type(numbers, [=]<class T>(T) {
    auto* __restrict sums = reinterpret_cast<T*>(to);
    const auto* __restrict terms = reinterpret_cast<const T*>(from);
    const T factor = decode<T>(weight);
    for (Word i = 0; i < count; i++) sums[i] = sums[i] + factor * terms[i];
  });
}

}  // namespace sg
