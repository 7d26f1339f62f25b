#pragma once

#include <functional>

#include "runtime/scenes/objects.h"
#include "runtime/support/image.h"

namespace sg::bench {

/// Finds the people in one image, best first.
using Search = std::function<std::vector<Object>()>;

/// OpenCV's HOG people detector for people from 96 px tall, at so many sizes, 6 to an octave. The image is turned into
/// bytes beforehand. Boxes under `least_height` are searched for, and then dropped.
Search opencv_search(const Image& image, int sizes, int threads, double least_height = 0);

}  // namespace sg::bench
