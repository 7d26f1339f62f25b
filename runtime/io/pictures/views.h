#pragma once

#include <algorithm>
#include <span>

#include "runtime/grammar/grid.h"
#include "runtime/io/pictures/canvas.h"
#include "runtime/support/image.h"

namespace sg {

/// A symbol's probability at each position: a plot for one axis, a grey map on the image's pixels for two, and for
/// three the largest values along z, x and y. A map too faint to see is brightened, and then amber with its peak noted.
Picture probability_picture(const Grid& grid, std::span<const float> probabilities, const ImageLayout& image);

/// A bar for each of a symbol's planes, for a symbol without a position.
Picture bar_picture(const Model& model, int symbol, std::span<const float> probabilities);

/// An image as greys, or a signal as a plot.
Picture image_picture(const ImageView& image, int axes);

/// From 0 to 255, [y, x]. Values that look like 8-bit greys stay as they are, and others are stretched. A volume shows
/// its mean along z, and several score maps their largest value.
Picture brightness_of(const ImageView& image);

/// A colour picture's red, green and blue, one below the other, on one scale like brightness_of's. Any other image
/// gives its brightness.
Picture channels_of(const ImageView& image);

/// Plots a signal across the top of a canvas, with its lowest and highest values noted.
void plot_signal(Canvas& canvas, int height, const ImageView& image);

/// The nearest level from 0 to 255; 0 for NaN.
inline std::uint8_t to_byte(float value) {
  return static_cast<std::uint8_t>(std::min(std::max(0.0F, value + 0.5F), 255.0F));
}

constexpr int plot_width = 960;
constexpr int plot_height = 200;

/// Pixels for each sample: 1, unless that would make a picture far too large to look at.
double reduction_for(const ImageLayout& image);

}  // namespace sg
