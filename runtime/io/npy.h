#pragma once

#include <functional>
#include <string_view>

#include "runtime/io/array.h"

namespace sg {

constexpr std::string_view npy_magic = "\x93NUMPY";

/// The bytes of one array in NumPy's format, from a file or from an archive.
struct NpySource {
  std::function<std::size_t(std::span<char>)> read;  ///< Returns fewer bytes only at the end.
  std::int64_t size = 0;
};

struct NpyHeader {
  Shape shape;
  bool column_major = false;
  bool swapped = false;  ///< Not in this machine's byte order.
  int item_size = 0;
  void (*convert)(const char* items, std::span<float> values) = nullptr;
  std::int64_t bytes = 0;  ///< Before the values.

  /// Spoils the items.
  void decode(std::span<char> items, std::span<float> values) const;
};

/// Refuses a header whose values would not fit in the source.
NpyHeader read_npy_header(const NpySource& source);
std::vector<float> read_npy_values(const NpySource& source, const NpyHeader& header);

/// What comes before the values of a float32 array.
std::string npy_header_bytes(const Shape& shape);

}  // namespace sg
