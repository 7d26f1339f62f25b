#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace sg {

/// The shape of an image, a signal or a volume. Sample i of an axis lies at i × spacing.
struct ImageLayout {
  /// What the first channels mean. A channel after a picture's grey or red, green and blue is its alpha.
  enum class Kind { Values, Grey, Colour };
  Kind kind = Kind::Values;
  int channels = 1;
  std::array<int, 3> size{1, 1, 1};        ///< x, y, z.
  std::array<double, 3> spacing{1, 1, 1};  ///< In the grammar's units.

  [[nodiscard]] std::int64_t samples() const { return std::int64_t{size[0]} * size[1] * size[2]; }
  [[nodiscard]] std::array<double, 3> extent() const {
    return {size[0] * spacing[0], size[1] * spacing[1], size[2] * spacing[2]};
  }
};

/// Values that the caller owns, as [channel, z, y, x]. NaN is a missing sample.
struct ImageView {
  ImageLayout layout;
  std::span<const float> values;

  [[nodiscard]] std::span<const float> channel(int index) const {
    return values.subspan(index * layout.samples(), layout.samples());
  }
};

struct Image {
  ImageLayout layout;
  std::vector<float> values;  ///< [channel, z, y, x].

  [[nodiscard]] ImageView view() const { return {layout, values}; }
  [[nodiscard]] std::span<float> channel(int index) {
    return std::span(values).subspan(index * layout.samples(), layout.samples());
  }
};

}  // namespace sg
