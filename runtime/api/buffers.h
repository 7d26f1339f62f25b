#pragma once

#include <sg/types.h>

#include <span>
#include <string>
#include <vector>

#include "runtime/inference/gpu_arrays.h"

namespace sg::abi {

using Shape = std::vector<std::int64_t>;

/// Such as "[8, 321, 481]".
std::string to_text(const Shape& shape);

sg_buffer lend(std::span<const float> values, const Shape& shape);

/// Room for converted values, in either memory.
struct Storage {
  std::vector<float> on_host;
  GpuFloats on_gpu;
};

/// The values themselves, or a copy in `storage` if they lie on the GPU, which may be null.
std::span<const float> on_host(std::span<const float> values, GpuArrays* gpu, std::vector<float>& storage);

/// A caller's buffer, checked. It keeps the description, and the caller the values.
class Strided {
 public:
  /// Throws Error, naming `what`, for a description that makes no sense.
  Strided(const sg_buffer& buffer, const char* what);

  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] const StridedArray& array() const { return array_; }
  /// Whether it has that shape, or one axis with as many values.
  [[nodiscard]] bool fits(const Shape& wanted) const;

  /// The values in row-major order: in place if they lie so as floats, and otherwise converted into `storage`.
  /// They stay in the memory that they are in. The GPU may be null.
  [[nodiscard]] std::span<const float> floats(Storage& storage, GpuArrays* gpu) const;
  /// Fills floats or doubles on the host, from pieces that add up to its size.
  void write(std::span<const std::span<const float>> pieces) const;

 private:
  /// Calls visit(address, count, stride) for runs along the last axis that cover `count` values from the `first`.
  template <class Visit>
  void for_each_run(std::int64_t first, std::int64_t count, const Visit& visit) const;

  StridedArray array_;
  Shape shape_;
};

/// A caller's image, for an engine with this layout and so many axes. Throws Error if its shape does not fit.
ImageView view_of(const sg_image& image, ImageLayout layout, int axes, Storage& storage, GpuArrays* gpu);

}  // namespace sg::abi
