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

using Element = StridedArray::Element;
static_assert(static_cast<int>(Element::Int64) == SG_INT64);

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

std::span<const float> on_host(std::span<const float> values, GpuArrays* gpu, std::vector<float>& storage) {
  if (gpu == nullptr || !gpu->holds(values.data())) return values;
  storage.resize(values.size());
  gpu->copy(storage, values);
  return storage;
}

Strided::Strided(const sg_buffer& buffer, const char* what)
    : array_{static_cast<std::byte*>(const_cast<void*>(buffer.data)), static_cast<Element>(buffer.type)} {
  constexpr int max_rank = 64;
  constexpr std::int64_t max_count = std::int64_t{1} << 48;
  if (buffer.rank < 0 || buffer.rank > max_rank)
    throw Error(fmt::format("{} must have 0 to {} axes, each with a length and a stride", what, max_rank));
  if (buffer.rank > 0 && buffer.shape == nullptr) throw Error(fmt::format("the shape of {} is a null pointer", what));
  shape_.assign(buffer.shape, buffer.shape + buffer.rank);
  const std::int64_t bytes = array_.element_bytes = with_element(buffer.type, [](auto zero) { return sizeof zero; });
  for (int axis = buffer.rank - 1; axis >= 0; axis--) {
    const std::int64_t length = shape_[axis];
    if (length < 1 || length > max_count / array_.count)
      throw Error(fmt::format("{} cannot have the shape {}", what, to_text(shape_)));
    const std::int64_t stride = buffer.strides != nullptr ? buffer.strides[axis] : array_.count * bytes;
    array_.count *= length;
    if (!array_.axes.empty() && stride == array_.axes.back().length * array_.axes.back().stride) {
      array_.axes.back().length *= length;
    } else if (length > 1) {
      array_.axes.push_back({length, stride});
    }
  }
  if (array_.axes.empty()) array_.axes.push_back({1, bytes});
  if (array_.data == nullptr) throw Error(fmt::format("the data of {} is a null pointer", what));
}

bool Strided::fits(const Shape& wanted) const {
  return shape_ == wanted || (shape_.size() == 1 && array_.count == std::reduce(wanted.begin(), wanted.end(),
                                                                                std::int64_t{1}, std::multiplies()));
}

template <class Visit>
void Strided::for_each_run(std::int64_t first, std::int64_t count, const Visit& visit) const {
  while (count > 0) {
    std::byte* address = array_.data;
    std::int64_t index = first;
    for (const auto [length, stride] : array_.axes) {
      address += index % length * stride;
      index /= length;
    }
    const std::int64_t run = std::min(count, array_.axes[0].length - first % array_.axes[0].length);
    visit(address, run, array_.axes[0].stride);
    first += run;
    count -= run;
  }
}

std::span<const float> Strided::floats(Storage& storage, GpuArrays* gpu) const {
  if (gpu != nullptr && gpu->holds(array_.data)) return gpu->read(array_, storage.on_gpu);
  if (!array_.in_place().empty()) return array_.in_place();
  storage.on_host.resize(array_.count);
  float* next = storage.on_host.data();
  with_element(static_cast<int>(array_.element), [&]<class T>(T) {
    for_each_run(0, array_.count, [&](const std::byte* from, std::int64_t count, std::int64_t stride) {
      float* const to = std::exchange(next, next + count);
      if (stride == sizeof(T)) {
        for (std::int64_t i = 0; i < count; i++) to[i] = load<T>(from + i * sizeof(T));
      } else {
        for (std::int64_t i = 0; i < count; i++) to[i] = load<T>(from + i * stride);
      }
    });
  });
  return storage.on_host;
}

void Strided::write(std::span<const std::span<const float>> pieces) const {
  std::int64_t written = 0;
  for (std::span<const float> piece : pieces)
    for_each_run(written, std::ssize(piece), [&](std::byte* to, std::int64_t count, std::int64_t stride) {
      if (array_.element == Element::Float64) {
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

ImageView view_of(const sg_image& image, ImageLayout layout, int axes, Storage& storage, GpuArrays* gpu) {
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
  return {layout, values.floats(storage, gpu)};
}

}  // namespace sg::abi
