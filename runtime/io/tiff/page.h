#pragma once

#include <vector>

#include "runtime/io/item_types.h"
#include "runtime/io/tiff/handle.h"
#include "runtime/support/area.h"
#include "runtime/support/image.h"

namespace sg::tiff {

/// Throws an Error with libtiff's own.
[[noreturn]] void damaged(const Handle& file);

/// The pixels of a file's current page, as they are stored: in tiles or strips, which are its blocks.
class Page {
 public:
  /// Throws Error.
  explicit Page(Handle& file);

  [[nodiscard]] const ImageLayout& layout() const { return layout_; }
  [[nodiscard]] const Area::Point& block_size() const { return block_; }
  /// How many blocks lie on each pixel: one for all its channels, or one for each.
  [[nodiscard]] int layers() const { return layout_.channels / interleaved_; }
  /// What decoding a block takes.
  [[nodiscard]] double block_bytes() const { return 2.0 * static_cast<double>(row_bytes_) * block_[1]; }
  [[nodiscard]] int bits() const { return bits_; }

  void decode(const Area::Point& corner, int layer, std::vector<char>& block) const;
  /// The values of some pixels in a row of a decoded block, [x, channel].
  void convert(const std::vector<char>& block, int row, int first, int count, std::vector<float>& values) const;

 private:
  /// Returns false if the samples are not the values, as with a palette, few bits or inks.
  bool take_samples();
  void take_colours();

  Handle* file_;
  ImageLayout layout_;
  Area::Point block_{1, 1, 1};
  int bits_ = 1;
  int interleaved_ = 1;
  std::int64_t row_bytes_ = 0;
  bool as_colours_ = false;
  items::Converter converter_ = nullptr;  ///< Null for samples that are not whole bytes.
  float white_ = 0;                       ///< The largest sample, where that stands for black.
};

}  // namespace sg::tiff
