#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <span>

/// The kinds of numbers that files hold.
namespace sg::items {

/// From items in this machine's byte order, which need no alignment.
using Converter = void (*)(const char* items, std::span<float> values);

struct Half {
  std::uint16_t bits;
  explicit operator float() const {
    const int exponent = bits >> 10 & 31;
    const auto fraction = static_cast<float>(bits & 1023);
    float size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
    if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
    return bits >> 15 != 0 ? -size : size;
  }
};

template <class Stored>
void convert(const char* items, std::span<float> values) {
  for (std::size_t i = 0; i < values.size(); i++) {
    Stored item;
    std::memcpy(&item, items + i * sizeof item, sizeof item);
    if constexpr (std::is_floating_point_v<Stored> && sizeof item > sizeof(float)) {
      // A huge finite value must stay finite, since infinite evidence forces a brick.
      constexpr Stored largest = std::numeric_limits<float>::max();
      if (std::isfinite(item)) item = std::clamp(item, -largest, largest);
    }
    values[i] = static_cast<float>(item);
  }
}

struct Type {
  char kind;  ///< NumPy's letter.
  int size;
  Converter converter;
};

template <class Stored>
constexpr Type type(char kind) {
  return {kind, sizeof(Stored), convert<Stored>};
}

inline constexpr std::array types{type<float>('f'),         type<double>('f'),        type<Half>('f'),
                                  type<long double>('f'),   type<std::uint8_t>('b'),  type<std::uint8_t>('u'),
                                  type<std::uint16_t>('u'), type<std::uint32_t>('u'), type<std::uint64_t>('u'),
                                  type<std::int8_t>('i'),   type<std::int16_t>('i'),  type<std::int32_t>('i'),
                                  type<std::int64_t>('i')};

}  // namespace sg::items
