#include "runtime/api/buffers.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <utility>

#include "runtime/api/errors.h"
#include "runtime/data_models/pixel_model.h"

namespace sg::abi {
namespace {

/// Calls `function` with a zero of the C++ type.
template <class Function>
auto with_element(int type, const Function& function) {
  switch (type) {
    case SG_FLOAT32:
      return function(float{});
    case SG_FLOAT64:
      return function(double{});
    case SG_UINT8:
      return function(std::uint8_t{});
    case SG_INT8:
      return function(std::int8_t{});
    case SG_UINT16:
      return function(std::uint16_t{});
    case SG_INT16:
      return function(std::int16_t{});
    case SG_UINT32:
      return function(std::uint32_t{});
    case SG_INT32:
      return function(std::int32_t{});
    case SG_UINT64:
      return function(std::uint64_t{});
    case SG_INT64:
      return function(std::int64_t{});
    default:
      throw Error(fmt::format("{} is not an sg_type", type));
  }
}

/// The address need not be aligned.
template <class T>
float load(const std::byte* address) {
  T value;
  std::memcpy(&value, address, sizeof value);
  if constexpr (std::is_same_v<T, double>)
    if (std::isfinite(value)) return finite_ratio(value);
  return static_cast<float>(value);
}

template <class T>
void store(std::byte* address, std::int64_t stride, std::span<const float> values) {
  for (const T value : values) {
    std::memcpy(address, &value, sizeof value);
    address += stride;
  }
}

}  // namespace

std::string to_text(const Shape& shape) {
  std::string text;
  for (const std::int64_t length : shape) text.append(text.empty() ? "" : ", ").append(std::to_string(length));
  return "[" + text + "]";
}

sg_buffer lend(std::span<const float> values, const Shape& shape) {
  return {values.data(), SG_FLOAT32, static_cast<int>(shape.size()), shape.data(), nullptr};
}

Strided::Strided(const sg_buffer& buffer, const char* what)
    : data_(static_cast<std::byte*>(const_cast<void*>(buffer.data))), type_(buffer.type) {
  constexpr int max_rank = 64;
  constexpr std::int64_t max_count = std::int64_t{1} << 48;
  if (buffer.rank < 0 || buffer.rank > max_rank)
    throw Error(fmt::format("{} must have 0 to {} axes, each with a length and a stride", what, max_rank));
  if (buffer.rank > 0 && buffer.shape == nullptr) throw Error(fmt::format("the shape of {} is a null pointer", what));
  shape_.assign(buffer.shape, buffer.shape + buffer.rank);
  const std::int64_t bytes = with_element(type_, [](auto zero) { return sizeof zero; });
  for (int axis = buffer.rank - 1; axis >= 0; axis--) {
    const std::int64_t length = shape_[axis];
    if (length < 1 || length > max_count / count_)
      throw Error(fmt::format("{} cannot have the shape {}", what, to_text(shape_)));
    const std::int64_t stride = buffer.strides != nullptr ? buffer.strides[axis] : count_ * bytes;
    count_ *= length;
    if (!axes_.empty() && stride == axes_.back().length * axes_.back().stride) {
      axes_.back().length *= length;
    } else if (length > 1) {
      axes_.push_back({length, stride});
    }
  }
  if (axes_.empty()) axes_.push_back({1, bytes});
  if (data_ == nullptr) throw Error(fmt::format("the data of {} is a null pointer", what));
}

bool Strided::fits(const Shape& wanted) const {
  return shape_ == wanted || (shape_.size() == 1 &&
                              count_ == std::reduce(wanted.begin(), wanted.end(), std::int64_t{1}, std::multiplies()));
}

template <class Visit>
void Strided::for_each_run(std::int64_t first, std::int64_t count, const Visit& visit) const {
  while (count > 0) {
    std::byte* address = data_;
    std::int64_t index = first;
    for (const auto [length, stride] : axes_) {
      address += index % length * stride;
      index /= length;
    }
    const std::int64_t run = std::min(count, axes_[0].length - first % axes_[0].length);
    visit(address, run, axes_[0].stride);
    first += run;
    count -= run;
  }
}

std::span<const float> Strided::floats(std::vector<float>& storage) const {
  if (type_ == SG_FLOAT32 && axes_.size() == 1 && axes_[0].stride == sizeof(float) &&
      reinterpret_cast<std::uintptr_t>(data_) % alignof(float) == 0)
    return {reinterpret_cast<const float*>(data_), static_cast<std::size_t>(count_)};
  storage.resize(count_);
  float* next = storage.data();
  with_element(type_, [&]<class T>(T) {
    for_each_run(0, count_, [&](const std::byte* from, std::int64_t count, std::int64_t stride) {
      float* const to = std::exchange(next, next + count);
      if (stride == sizeof(T)) {
        for (std::int64_t i = 0; i < count; i++) to[i] = load<T>(from + i * sizeof(T));
      } else {
        for (std::int64_t i = 0; i < count; i++) to[i] = load<T>(from + i * stride);
      }
    });
  });
  return storage;
}

void Strided::write(std::span<const std::span<const float>> pieces) const {
  if (type_ != SG_FLOAT32 && type_ != SG_FLOAT64) throw Error("probabilities need a float32 or float64 buffer");
  std::int64_t written = 0;
  for (std::span<const float> piece : pieces)
    for_each_run(written, std::ssize(piece), [&](std::byte* to, std::int64_t count, std::int64_t stride) {
      if (type_ == SG_FLOAT64) {
        store<double>(to, stride, piece.first(count));
      } else if (stride == sizeof(float)) {
        std::memcpy(to, piece.data(), count * sizeof(float));
      } else {
        store<float>(to, stride, piece.first(count));
      }
      piece = piece.subspan(count);
      written += count;
    });
}

ImageView view_of(const sg_image& image, ImageLayout layout, int axes, std::vector<float>& storage) {
  const Strided values(image.values, "the image");
  const Shape wanted(layout.size.rend() - axes, layout.size.rend());
  const Shape& shape = values.shape();
  if (std::ssize(shape) == axes + 1 && std::equal(wanted.begin(), wanted.end(), shape.begin() + 1) &&
      std::in_range<int>(shape[0])) {
    layout.channels = static_cast<int>(shape[0]);
  } else if (!values.fits(wanted)) {
    throw Error(fmt::format("the image has the shape {}, but the engine is for {}, with any channels in front",
                            to_text(shape), to_text(wanted)));
  }
  if (image.colour != 0 && layout.channels < 3)
    throw Error(fmt::format("a colour image needs 3 channels, not {}", layout.channels));
  if (image.colour != 0) layout.kind = ImageLayout::Kind::Colour;
  return {layout, values.floats(storage)};
}

}  // namespace sg::abi
