#pragma once

#include <filesystem>
#include <string_view>

#include "runtime/io/image_sink.h"
#include "runtime/io/picture.h"

namespace sg {

constexpr std::string_view png_magic = "\x89PNG";

/// Returns false, having read no pixels, for a file with EXIF data, which may ask for a rotation.
bool read_png(const std::filesystem::path& path, const ImageAllocator& allocate);

void write_png(const std::filesystem::path& path, const Picture& picture);

}  // namespace sg
