#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "runtime/grammar/layout.h"
#include "runtime/io/csv_signal.h"
#include "runtime/support/image.h"

namespace sg {

class ImageSource;

struct ImageOptions {
  int axes = 2;  ///< The grammar's position axes: an array's last axes, and the most that an image may have.
  std::array<double, 3> spacing{1, 1, 1};
  SignalOptions signal;
  /// Sees the layout before the values are allocated, and may throw to refuse it.
  std::function<void(const ImageLayout&)> admit;
};

/// A picture, a multi-page TIFF, a NumPy array or a CSV column, with its values as stored. Colour is red, green, blue.
Image read_image(const std::filesystem::path& path, const ImageOptions& options = {});

/// The same, to read in pieces. A .npy file or a TIFF is read where it lies; any other is first decoded into a
/// temporary file in `scratch`, with calls to `pulse`, which may throw Cancelled.
std::unique_ptr<ImageSource> open_image(const std::filesystem::path& path, const ImageOptions& options,
                                        const std::filesystem::path& scratch, const std::function<void()>& pulse);

/// Writes the .npy file that read_image reads back for these axes.
void write_image(const std::filesystem::path& path, const ImageView& image, int axes);

/// The images directly in a folder, by their extensions and in the order of their names, without hidden files.
/// Tables count only as signals, so not for two axes or more.
std::vector<std::filesystem::path> list_images(const std::filesystem::path& folder, int axes);

}  // namespace sg
