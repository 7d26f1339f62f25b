#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace sg {

using Rgb = std::array<std::uint8_t, 3>;

/// Something to look at. One byte a pixel keeps large pictures small and quick to write.
struct Picture {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> pixels;  ///< [y, x].
  std::vector<Rgb> palette;          ///< Empty: the pixels are greys.

  Picture() = default;
  Picture(int columns, int rows, std::uint8_t fill = 0)
      : width(columns), height(rows), pixels(static_cast<std::size_t>(columns) * rows, fill) {}
  std::uint8_t& at(int x, int y) { return pixels[static_cast<std::size_t>(y) * width + x]; }
  [[nodiscard]] std::uint8_t at(int x, int y) const { return pixels[static_cast<std::size_t>(y) * width + x]; }
};

}  // namespace sg
