#pragma once

#include <filesystem>
#include <span>

#include "runtime/io/file.h"
#include "runtime/scenes/objects.h"
#include "runtime/support/image.h"

namespace sg {

/// Writes labels as CSV: image, object, symbol, x, y, z for a volume, width, height, and the attributes.
class LabelsWriter {
 public:
  LabelsWriter(std::filesystem::path path, const Model& model);

  /// An object and all that descends from it share a number. A parent must come before its parts.
  void add(const std::string& image, std::span<const Object> objects);
  void close();

 private:
  std::filesystem::path path_;
  const Model& model_;
  File file_;
  int axes_ = 2;
  std::vector<std::string> attributes_;
};

/// Writes `stem`.png for two axes and `stem`.npy for others, non-zero at the sample nearest to each brick of a symbol.
void write_mask(const std::filesystem::path& stem, const Model& model, int symbol, const ImageLayout& image,
                std::span<const Brick> bricks);

}  // namespace sg
