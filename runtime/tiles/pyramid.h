#pragma once

#include <filesystem>

#include "runtime/io/array.h"
#include "runtime/io/image_source.h"

namespace sg::tiles {

/// An image, and copies of it on the disk that are halved again and again, for data models that look at large things.
class Pyramid {
 public:
  /// The copies are made at `scratch`, a file's name, with about `bytes` of memory.
  Pyramid(std::unique_ptr<ImageSource> image, std::filesystem::path scratch, double bytes);

  /// Makes the level if it is not there yet.
  ImageSource& level(int halvings, const Pulse& pulse);

 private:
  std::vector<std::unique_ptr<ImageSource>> levels_;
  std::filesystem::path scratch_;
  double bytes_;
};

/// The samples of a level that stand for some of the image's.
Area halved(Area samples, int halvings);

}  // namespace sg::tiles
