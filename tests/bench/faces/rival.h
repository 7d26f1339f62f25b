#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

namespace sg::bench {

/// The x and y of the left eye, the right eye, the nose and the mouth.
using Parts = std::array<std::array<double, 2>, 4>;
using Finder = std::function<std::vector<Parts>(std::span<const float> grey, int width, int height)>;

/// dlib's frontal detector and its shape predictor. It sees faces from about 80 pixels, or from 40 if it may double
/// the image.
Finder dlib_finder(bool doubled);

}  // namespace sg::bench
