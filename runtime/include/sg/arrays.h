// Views of arrays and images for the C++ API. They own no values.
#pragma once

#include <sg/types.h>

#include <array>
#include <bit>
#include <concepts>
#include <ranges>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace sg::api {

template <class T>
concept Number = std::is_arithmetic_v<T> && sizeof(T) <= sizeof(double);

template <Number T>
constexpr int type_of() {
  if (std::is_floating_point_v<T>) return sizeof(T) == sizeof(float) ? SG_FLOAT32 : SG_FLOAT64;
  return SG_UINT8 + 2 * std::countr_zero(sizeof(T)) + (std::is_signed_v<T> ? 1 : 0);
}

template <class Range>
concept Numbers = std::ranges::contiguous_range<Range> && Number<std::ranges::range_value_t<Range>>;

class Buffer {
 public:
  /// All the values in order, from a vector, an array or a span.
  template <Numbers Range>
  Buffer(const Range& values) : Buffer(std::ranges::data(values), {std::ranges::ssize(values)}) {}

  /// Strides are in bytes; none means row-major with no gaps.
  template <Number T>
  Buffer(const T* data, std::vector<std::int64_t> shape, std::vector<std::int64_t> strides = {})
      : Buffer(data, type_of<T>(), std::move(shape), std::move(strides)) {}

  Buffer(const void* data, int type, std::vector<std::int64_t> shape, std::vector<std::int64_t> strides = {})
      : data_(data), type_(type), shape_(std::move(shape)), strides_(std::move(strides)) {}

  /// Lasts as long as this view. Too few or too many strides give a rank that every function refuses.
  [[nodiscard]] sg_buffer get() const {
    const bool sound = strides_.empty() || strides_.size() == shape_.size();
    return {data_, type_, sound ? static_cast<int>(shape_.size()) : -1, shape_.data(),
            strides_.empty() ? nullptr : strides_.data()};
  }

 private:
  const void* data_;
  int type_;
  std::vector<std::int64_t> shape_;
  std::vector<std::int64_t> strides_;
};

/// [z, y, x], as far as the grammar has those axes, with one more in front for channels.
struct Image {
  template <Numbers Range>
  Image(const Range& samples) : values(samples) {}
  Image(Buffer samples, bool is_colour = false) : values(std::move(samples)), colour(is_colour) {}

  /// Pictures as cameras and image libraries hold them. A `row_bytes` of 0 means no gap between rows.
  template <Number T>
  static Image grey(const T* pixels, std::int64_t width, std::int64_t height, std::int64_t row_bytes = 0) {
    constexpr std::int64_t bytes = sizeof(T);
    return Buffer(pixels, {height, width}, {row_bytes != 0 ? row_bytes : width * bytes, bytes});
  }
  template <Number T>
  static Image rgb(const T* pixels, std::int64_t width, std::int64_t height, std::int64_t row_bytes = 0) {
    return interleaved(pixels, width, height, row_bytes, 1);
  }
  template <Number T>
  static Image bgr(const T* pixels, std::int64_t width, std::int64_t height, std::int64_t row_bytes = 0) {
    return interleaved(pixels != nullptr ? pixels + 2 : pixels, width, height, row_bytes, -1);
  }

  Buffer values;
  bool colour = false;  ///< The first three channels are red, green and blue.

 private:
  template <Number T>
  static Image interleaved(const T* red, std::int64_t width, std::int64_t height, std::int64_t row_bytes, int order) {
    constexpr std::int64_t bytes = sizeof(T);
    return {Buffer(red, {3, height, width}, {order * bytes, row_bytes != 0 ? row_bytes : 3 * width * bytes, 3 * bytes}),
            true};
  }
};

/// Row-major floats that an engine or a scene lends.
class Array : public std::span<const float> {
 public:
  explicit Array(const sg_buffer& view) : shape_(view.shape, view.rank) {
    std::size_t count = 1;
    for (const std::int64_t length : shape_) count *= length;
    std::span<const float>::operator=({static_cast<const float*>(view.data), count});
  }

  [[nodiscard]] std::span<const std::int64_t> shape() const { return shape_; }

  /// One index for each axis, as in ink(y, x). They are not checked.
  float operator()(std::integral auto... indices) const {
    std::size_t axis = 0;
    std::int64_t at = 0;
    ((at = at * shape_[axis++] + static_cast<std::int64_t>(indices)), ...);
    return (*this)[at];
  }

  /// As an engine's input, with the shape kept.
  [[nodiscard]] Buffer buffer() const { return {data(), {shape_.begin(), shape_.end()}}; }

 private:
  std::span<const std::int64_t> shape_;
};

/// In samples: {width}, {width, height} or {width, height, depth}.
struct Size : sg_size {
  template <std::integral... Lengths>
  Size(Lengths... lengths) : sg_size{} {
    static_assert(sizeof...(lengths) <= 3);
    const std::array<std::int64_t, 3> given{static_cast<std::int64_t>(lengths)...};
    width = given[0];
    height = given[1];
    depth = given[2];
  }
  Size(const sg_size& size) : sg_size(size) {}

  /// With a sample's size in the grammar's units.
  [[nodiscard]] Size spaced(double x, double y, double z = 1) const { return sg_size{width, height, depth, {x, y, z}}; }
};

}  // namespace sg::api
