#pragma once

#include <sg/types.h>

#include <span>
#include <string>
#include <vector>

#include "runtime/support/image.h"

namespace sg::abi {

using Shape = std::vector<std::int64_t>;

/// Such as "[8, 321, 481]".
std::string to_text(const Shape& shape);

sg_buffer lend(std::span<const float> values, const Shape& shape);

/// A caller's buffer, checked. It keeps the description, and the caller the values.
class Strided {
 public:
  /// Throws Error, naming `what`, for a description that makes no sense.
  Strided(const sg_buffer& buffer, const char* what);

  [[nodiscard]] const Shape& shape() const { return shape_; }
  /// Whether it has that shape, or one axis with as many values.
  [[nodiscard]] bool fits(const Shape& wanted) const;

  /// The values in row-major order: in place if they lie so as floats, and otherwise converted into `storage`.
  [[nodiscard]] std::span<const float> floats(std::vector<float>& storage) const;
  /// Fills it from pieces that add up to its size. Throws Error unless it holds floats or doubles.
  void write(std::span<const std::span<const float>> pieces) const;

 private:
  /// Calls visit(address, count, stride) for runs along the last axis that cover `count` values from the `first`.
  template <class Visit>
  void for_each_run(std::int64_t first, std::int64_t count, const Visit& visit) const;

  struct Axis {
    std::int64_t length;
    std::int64_t stride;
  };
  std::byte* data_;
  int type_;
  Shape shape_;
  std::int64_t count_ = 1;
  std::vector<Axis> axes_;  ///< Last first, merged where there is no gap between them.
};

/// A caller's image, for an engine with this layout and so many axes. Throws Error if its shape does not fit.
ImageView view_of(const sg_image& image, ImageLayout layout, int axes, std::vector<float>& storage);

}  // namespace sg::abi
