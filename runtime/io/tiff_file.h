#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string_view>

#include "runtime/io/image_source.h"

namespace sg {

bool is_tiff(std::string_view first_bytes);

/// Upright, with a page for each z. Its errors do not name the file.
std::unique_ptr<ImageSource> open_tiff(const std::filesystem::path& path);

/// Gives the pixels of an area, [y, x].
using GreyFiller = std::function<void(const Area&, std::span<std::uint8_t>)>;

/// Writes a tiled and compressed picture of greys, a few tiles at a time.
void write_tiff(const std::filesystem::path& path, int width, int height, const GreyFiller& fill);

}  // namespace sg
