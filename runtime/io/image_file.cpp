#include "runtime/io/image_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <set>

#include "runtime/io/array.h"
#include "runtime/io/file.h"
#include "runtime/io/module.h"
#include "runtime/io/png.h"

namespace sg {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view jpeg_magic = "\xFF\xD8";
constexpr std::array<std::string_view, 4> tiff_magics{{{"II*\0", 4}, {"MM\0*", 4}, {"II+\0", 4}, {"MM\0+", 4}}};
constexpr std::array<std::string_view, 2> table_extensions{".csv", ".tsv"};
constexpr std::array<std::string_view, 20> image_extensions{".npy", ".npz", ".png",  ".jpg", ".jpeg", ".jpe", ".jfif",
                                                            ".jp2", ".tif", ".tiff", ".bmp", ".webp", ".pbm", ".pgm",
                                                            ".ppm", ".pnm", ".pam",  ".pfm", ".exr",  ".hdr"};

bool has_extension(const fs::path& path, std::span<const std::string_view> extensions) {
  return std::ranges::count(extensions, lower_case(path.extension().string())) > 0;
}

/// Checks a layout against the limits and the grammar, and lets the caller see it.
ImageLayout admitted(ImageLayout layout, const ImageOptions& options) {
  auto& [width, height, depth] = layout.size;
  if (value_count({layout.channels, depth, height, width}) == 0) throw Error("it is empty");
  if (options.axes == 1 && width == 1) std::swap(width, height);  // A column is as good a signal as a row.
  for (int axis = options.axes; axis < 3; axis++) {
    if (layout.size[axis] == 1) continue;
    throw Error(fmt::format("it is {}x{}{}, but the grammar has {} position {}", width, height,
                            depth > 1 ? fmt::format("x{}", depth) : "", options.axes,
                            options.axes == 1 ? "axis" : "axes"));
  }
  layout.spacing = options.spacing;
  if (options.admit) options.admit(layout);
  return layout;
}

ImageLayout array_layout(const Shape& shape, int axes) {
  const auto rank = static_cast<int>(shape.size());
  const std::string_view positions = std::string_view("z, y, x").substr(axes == 0 ? 7 : 9 - 3 * axes);
  const std::string with_channels = fmt::format("[channel{}{}]", axes > 0 ? ", " : "", positions);
  if (rank != axes && rank != axes + 1)
    throw Error(
        fmt::format("its shape is {}, but the grammar needs [{}] or {}", shape_text(shape), positions, with_channels));
  constexpr int many_channels = 32;
  if (rank == axes + 1 && axes >= 2 && shape.front() > many_channels && shape.back() <= 4)
    throw Error(fmt::format("its shape, {}, seems to have the channels last; they come first: {}", shape_text(shape),
                            with_channels));
  if (std::ranges::count(shape, max_array_values) > 0) throw Error("one of its axes is too long");
  ImageLayout layout{.channels = rank > axes ? static_cast<int>(shape[0]) : 1};
  for (int axis = 0; axis < axes; axis++) layout.size[axis] = static_cast<int>(shape[rank - 1 - axis]);
  return layout;
}

Image read_array(const fs::path& path, const ImageOptions& options) {
  const ArrayFile file(path);
  if (file.entries().size() > 1)
    throw Error(fmt::format("it holds {} arrays, and an image is one", file.entries().size()));
  return {admitted(array_layout(file.entries()[0].shape, options.axes), options), file.read(0)};
}

/// OpenCV fills the lost part of a cut JPEG with grey, so look for the end marker after the picture's own scan.
void require_whole_jpeg(const fs::path& path) {
  const std::string bytes = read_bytes(path, std::numeric_limits<std::int64_t>::max());
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(bytes[at]); };
  constexpr int marker = 0xFF;
  constexpr int start_of_scan = 0xDA;
  std::size_t at = jpeg_magic.size();
  while (at + 4 <= bytes.size() && byte(at) == marker && byte(at + 1) != start_of_scan)
    at += byte(at + 1) == marker ? 1 : 2 + (byte(at + 2) << 8 | byte(at + 3));
  if (bytes.find("\xFF\xD9", at) == std::string::npos) throw Error("it is cut short");
}

/// OpenCV takes a TIFF that is cut between its pages for a shorter one, so follow the chain of their directories.
void require_whole_tiff(const fs::path& path, std::string_view start) {
  const bool big_endian = start[0] == 'M';
  const bool big_tiff = start[big_endian ? 3 : 2] == '+';
  const int offset_bytes = big_tiff ? 8 : 4;
  const int count_bytes = big_tiff ? 8 : 2;
  const int entry_bytes = big_tiff ? 20 : 12;
  File file = File::open(path);
  const auto number_at = [&](std::uint64_t at, int length) {
    std::string bytes(length, 0);
    if (std::fseek(file.handle(), static_cast<long>(at), SEEK_SET) != 0 || file.read(bytes) < bytes.size())
      throw Error("it is damaged or cut short");
    if (!big_endian) std::ranges::reverse(bytes);
    std::uint64_t number = 0;
    for (const char byte : bytes) number = number << 8 | static_cast<unsigned char>(byte);
    return number;
  };
  std::set<std::uint64_t> seen;
  for (std::uint64_t page = number_at(offset_bytes, offset_bytes); page != 0;
       page = number_at(page + count_bytes + (number_at(page, count_bytes) * entry_bytes), offset_bytes))
    if (!seen.insert(page).second) throw Error("it is damaged: its pages run in a circle");
}

void read_with_opencv(const fs::path& path, bool upright, const ImageAllocator& allocate) {
  void* entry = module_entry(SG_OPENCV_MODULE, "sg_decode_image", "its format needs OpenCV");
  reinterpret_cast<decltype(&sg_decode_image)>(entry)(path.c_str(), upright, allocate);
}

}  // namespace

Image read_image(const fs::path& path, const ImageOptions& options) {
  return reading(path, [&] {
    constexpr int longest_magic = 8;
    const std::string start = read_bytes(path, longest_magic);
    if (start.empty()) throw Error("it is empty");
    if (has_extension(path, table_extensions)) {
      std::vector<float> samples = read_signal(path, options.signal);
      return Image{admitted({.size = {static_cast<int>(samples.size()), 1, 1}}, options), std::move(samples)};
    }
    if (is_array_file(start)) return read_array(path, options);

    Image image;
    const ImageAllocator allocate = [&](const ImageLayout& layout) {
      image.layout = admitted(layout, options);
      image.values.resize(layout.channels * layout.samples());
      return image.values.data();
    };
    const bool png = start.starts_with(png_magic);
    const bool jpeg = start.starts_with(jpeg_magic);
    if (jpeg) require_whole_jpeg(path);
    if (std::ranges::count(tiff_magics, start.substr(0, 4)) > 0) require_whole_tiff(path, start);
    if (!png || !read_png(path, allocate)) read_with_opencv(path, png || jpeg, allocate);
    return image;
  });
}

void write_image(const fs::path& path, const ImageView& image, int axes) {
  Shape shape(image.layout.size.rend() - axes, image.layout.size.rend());
  if (image.layout.channels > 1) shape.insert(shape.begin(), image.layout.channels);
  write_npy(path, {.shape = shape, .pieces = {image.values}});
}

std::vector<fs::path> list_images(const fs::path& folder, int axes) {
  std::error_code error;
  std::vector<fs::path> images;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const fs::path& path = entry.path();
    std::error_code broken_link;
    if (path.filename().string().starts_with('.') || entry.is_directory(broken_link)) continue;
    if (has_extension(path, image_extensions) || (axes < 2 && has_extension(path, table_extensions)))
      images.push_back(path);
  }
  if (error) throw FileError("read", folder, error.message());
  std::ranges::sort(images);
  return images;
}

}  // namespace sg
