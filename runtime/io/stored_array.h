#pragma once

#include "runtime/io/file.h"
#include "runtime/io/image_source.h"
#include "runtime/io/npy.h"

namespace sg {

/// A .npy file that is read or written an area at a time, by any number of threads and processes. Its last axes are
/// positions. Those in front of them are counted through, the last fastest, as its layers.
class StoredArray {
 public:
  /// The path is for messages.
  StoredArray(File file, std::filesystem::path path, int axes);

  /// Makes a float32 file, with its room on the disk reserved.
  static void create(const std::filesystem::path& path, const Shape& shape);
  static StoredArray open_for_update(const std::filesystem::path& path, int axes);

  void read(std::int64_t layer, const Area& area, std::span<float> values) const;
  /// Writes a part of the values of a larger area.
  void write(std::int64_t layer, const Area& part, const Area& area, std::span<const float> values) const;
  /// Reports a failed write that shows only now.
  void close();

 private:
  [[nodiscard]] std::int64_t byte_of(std::int64_t layer, const Area::Point& at) const;

  File file_;
  std::filesystem::path path_;
  NpyHeader header_;
  int axes_;
  Shape strides_;  ///< In items, for each axis of the shape.
};

/// An image whose channels are an array's layers.
class ArraySource final : public ImageSource {
 public:
  ArraySource(StoredArray array, const ImageLayout& stored) : array_(std::move(array)) { layout = stored; }

  void read(const Area& area, std::span<float> values) override {
    for (int channel = 0; channel < layout.channels; channel++)
      array_.read(channel, area, values.subspan(channel * area.count(), area.count()));
  }

 private:
  StoredArray array_;
};

}  // namespace sg
