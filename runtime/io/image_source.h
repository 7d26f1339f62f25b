#pragma once

#include <span>

#include "runtime/support/area.h"
#include "runtime/support/image.h"

namespace sg {

/// An image that is read an area at a time, by one thread.
class ImageSource {
 public:
  virtual ~ImageSource() = default;

  /// Fills in [channel, z, y, x]. Throws Error.
  virtual void read(const Area& area, std::span<float> values) = 0;

  [[nodiscard]] Image piece(const Area& area) {
    Image image{layout, std::vector<float>(layout.channels * area.count())};
    image.layout.size = area.size();
    read(area, image.values);
    return image;
  }

  ImageLayout layout;
  double held_bytes = 0;  ///< The memory that it takes, whatever is read.
};

}  // namespace sg
