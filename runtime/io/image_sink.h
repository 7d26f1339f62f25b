#pragma once

#include <functional>

#include "runtime/support/image.h"

namespace sg {

/// Takes some of an image's values, given the index of the first in [channel, z, y, x].
using ImageSink = std::function<void(std::int64_t first, std::span<const float> values)>;

/// Returns the sink for an image with this layout, or throws to refuse it.
using ImageAllocator = std::function<ImageSink(const ImageLayout&)>;

}  // namespace sg
