#pragma once

#include <functional>

#include "runtime/scenes/objects.h"
#include "runtime/support/image.h"

namespace sg::bench {

/// Finds the people in one image, best first.
using Search = std::function<std::vector<Object>()>;

/// What brings OpenCV nearer to the grammar's terms, at a cost in time.
struct Help {
  int border = 0;           ///< Pixels added round the image, since it skips sizes whose window does not fit.
  double least_height = 0;  ///< Of the boxes that count, since the grammar expects few small people.
};

/// OpenCV's HOG people detector for people from 96 px tall, at so many sizes, 6 to an octave. The image is turned into
/// bytes beforehand.
Search opencv_search(const Image& image, int sizes, int threads, const Help& help = {});

}  // namespace sg::bench
