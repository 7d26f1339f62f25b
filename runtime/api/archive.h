#pragma once

#include <bit>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/support/error.h"

/// Plain structs to bytes and back. The fields are found by the compiler, so a new one cannot be left out.
namespace sg::abi {

struct AnyField {
  template <class T>
  operator T() const;
};

template <class T, class... Fields>
constexpr int count_fields() {
  if constexpr (requires { T{Fields{}..., AnyField{}}; }) return count_fields<T, Fields..., AnyField>();
  return sizeof...(Fields);
}

/// Calls `visit` with all the fields of a struct.
template <class T, class Visit>
void with_fields(T& value, const Visit& visit) {
#define SG_WITH_FIELDS(count, ...)                                   \
  if constexpr (count_fields<std::remove_const_t<T>>() == (count)) { \
    auto& [__VA_ARGS__] = value;                                     \
    visit(__VA_ARGS__);                                              \
  }
  static_assert(count_fields<std::remove_const_t<T>>() <= 12);
  SG_WITH_FIELDS(1, a)
  SG_WITH_FIELDS(2, a, b)
  SG_WITH_FIELDS(3, a, b, c)
  SG_WITH_FIELDS(4, a, b, c, d)
  SG_WITH_FIELDS(5, a, b, c, d, e)
  SG_WITH_FIELDS(6, a, b, c, d, e, f)
  SG_WITH_FIELDS(7, a, b, c, d, e, f, g)
  SG_WITH_FIELDS(8, a, b, c, d, e, f, g, h)
  SG_WITH_FIELDS(9, a, b, c, d, e, f, g, h, i)
  SG_WITH_FIELDS(10, a, b, c, d, e, f, g, h, i, j)
  SG_WITH_FIELDS(11, a, b, c, d, e, f, g, h, i, j, k)
  SG_WITH_FIELDS(12, a, b, c, d, e, f, g, h, i, j, k, l)
#undef SG_WITH_FIELDS
}

/// Numbers take seven bits a byte, lowest first, whatever the machine's byte order.
class Writer {
 public:
  std::string bytes;

  template <class T>
  void operator()(const T& value) {
    if constexpr (std::is_same_v<T, double>) {
      number(std::bit_cast<std::uint64_t>(value));
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      number(static_cast<std::uint64_t>(value));
    } else if constexpr (std::is_same_v<T, std::string>) {
      number(value.size());
      bytes += value;
    } else if constexpr (requires { value.has_value(); }) {
      number(value ? 1 : 0);
      if (value) (*this)(*value);
    } else if constexpr (requires { value.begin(); }) {
      number(value.size());
      for (const auto& item : value) (*this)(item);
    } else if constexpr (requires { value.second; }) {
      (*this)(value.first);
      (*this)(value.second);
    } else {
      with_fields(value, [this](const auto&... fields) { ((*this)(fields), ...); });
    }
  }

 private:
  void number(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
    bytes += static_cast<char>(value);
  }
};

class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  template <class T>
  void operator()(T& value) {
    if constexpr (std::is_same_v<T, double>) {
      value = std::bit_cast<double>(number());
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      value = static_cast<T>(number());
    } else if constexpr (std::is_same_v<T, std::string>) {
      value = take(number());
    } else if constexpr (requires { value.has_value(); }) {
      if (number() != 0) (*this)(value.emplace());
    } else if constexpr (requires { typename T::mapped_type; }) {
      for (std::uint64_t left = number(); left > 0; left--) {
        typename T::key_type key;
        (*this)(key);
        (*this)(value[key]);
      }
    } else if constexpr (requires { value.begin(); }) {
      for (std::uint64_t left = number(); left > 0; left--) (*this)(value.emplace_back());
    } else {
      with_fields(value, [this](auto&... fields) { ((*this)(fields), ...); });
    }
  }

 private:
  std::string_view take(std::size_t count) {
    if (count > rest_.size()) throw Error("the compiled grammar is cut short");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  std::uint64_t number() {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const auto byte = static_cast<std::uint8_t>(take(1)[0]);
      value |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) break;
    }
    return value;
  }

  std::string_view rest_;
};

template <class... Values>
std::string to_bytes(const Values&... values) {
  Writer writer;
  (writer(values), ...);
  return std::move(writer.bytes);
}

}  // namespace sg::abi
