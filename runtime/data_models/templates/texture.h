#pragma once

#include "runtime/data_models/data_model.h"
#include "runtime/data_models/templates/settings.h"

namespace sg::templates {

/// A stationary Gaussian random field that looks like the null, at any size: the sum of white noise blurred at several
/// scales. The widest give a window its ramps.
struct Texture {
  static constexpr std::array<double, 9> blurs{0.25, 0.7, 1.2, 2, 4, 8, 16, 32, 64};  ///< In the window's pixels.
  std::array<double, blurs.size()> deviations{};

  /// Matches the median, over these windows, of the mean squared difference between pixels at each distance. Each
  /// window is first given the standard deviation `contrast`.
  static Texture fitted(std::span<const float> windows, const Shape& shape, double contrast);

  /// Adds a draw to a channel.
  void add_to(std::span<float> channel, const ImageLayout& layout, double pitch, Random& random) const;
};

/// The middle one of some values.
double median(std::vector<double> values);

}  // namespace sg::templates
