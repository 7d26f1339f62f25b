#include "runtime/io/image_file.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/io/module.h"
#include "runtime/io/opencv/decode.h"
#include "runtime/io/png.h"
#include "runtime/io/stored_array.h"
#include "runtime/io/tiff_file.h"

namespace sg {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view jpeg_magic = "\xFF\xD8";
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
  if (value_count({layout.channels, depth, height, width}, max_stored_values) == 0) throw Error("it is empty");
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
  if (!shape.empty() && std::ranges::max(shape) >= max_array_values) throw Error("one of its axes is too long");
  ImageLayout layout{.channels = rank > axes ? static_cast<int>(shape[0]) : 1};
  for (int axis = 0; axis < axes; axis++) layout.size[axis] = static_cast<int>(shape[rank - 1 - axis]);
  return layout;
}

ImageLayout admitted(const ArrayFile& file, const ImageOptions& options) {
  if (file.entries().size() > 1)
    throw Error(fmt::format("it holds {} arrays, and an image is one", file.entries().size()));
  return admitted(array_layout(file.entries()[0].shape, options.axes), options);
}

Shape shape_of(const ImageLayout& layout) { return {layout.channels, layout.size[2], layout.size[1], layout.size[0]}; }

std::string first_bytes(const fs::path& path) {
  constexpr int longest_magic = 8;
  std::string start = read_bytes(path, longest_magic);
  if (start.empty()) throw Error("it is empty");
  return has_extension(path, table_extensions) ? "" : start;
}

/// The formats that can only be read from their start to their end.
void decode(const fs::path& path, std::string_view start, const SignalOptions& signal, const ImageAllocator& allocate) {
  if (has_extension(path, table_extensions)) {
    const std::vector<float> samples = read_signal(path, signal);
    return allocate({.size = {static_cast<int>(samples.size()), 1, 1}})(0, samples);
  }
  const bool png = start.starts_with(png_magic);
  const bool jpeg = start.starts_with(jpeg_magic);
  if (png && read_png(path, allocate)) return;
  void* entry = module_entry(SG_OPENCV_MODULE, "sg_decode_image", "its format needs OpenCV");
  reinterpret_cast<decltype(&sg_decode_image)>(entry)(path.c_str(), png || jpeg, allocate);
}

class TiffSource final : public ImageSource {
 public:
  TiffSource(const fs::path& path, const ImageOptions& options) : path_(path), tiff_(open_tiff(path)) {
    layout = admitted(tiff_->layout, options);
    held_bytes = tiff_->held_bytes;
  }

  void read(const Area& area, std::span<float> values) override {
    const Area column{{0, area.low[0], 0}, {1, area.high[0], 1}};
    reading(path_, [&] { tiff_->read(layout.size == tiff_->layout.size ? area : column, values); });
  }

 private:
  fs::path path_;
  std::unique_ptr<ImageSource> tiff_;
};

}  // namespace

Image read_image(const fs::path& path, const ImageOptions& options) {
  return reading(path, [&]() -> Image {
    const std::string start = first_bytes(path);
    if (is_array_file(start)) {
      const ArrayFile file(path);
      return {admitted(file, options), file.read(0)};
    }
    if (is_tiff(start)) {
      TiffSource source(path, options);
      value_count(shape_of(source.layout));  // Throws past the limit.
      return source.piece({.high = source.layout.size});
    }
    Image image;
    decode(path, start, options.signal, [&](const ImageLayout& layout) {
      image.layout = admitted(layout, options);
      image.values.resize(value_count(shape_of(layout)));
      return
          [&](std::int64_t first, std::span<const float> values) { std::ranges::copy(values, &image.values[first]); };
    });
    return image;
  });
}

std::unique_ptr<ImageSource> open_image(const fs::path& path, const ImageOptions& options, const fs::path& scratch,
                                        const std::function<void()>& pulse) {
  return reading(path, [&]() -> std::unique_ptr<ImageSource> {
    const std::string start = first_bytes(path);
    if (is_array_file(start)) {
      const ArrayFile file(path);
      const ImageLayout layout = admitted(file, options);
      return std::make_unique<ArraySource>(file.stored(0, options.axes, scratch, pulse), layout);
    }
    if (is_tiff(start)) return std::make_unique<TiffSource>(path, options);
    File copy = writing(scratch, [&] { return File::temporary(scratch); });
    ImageLayout layout;
    decode(path, start, options.signal, [&](const ImageLayout& found) {
      layout = admitted(found, options);
      const std::string header = npy_header_bytes(shape_of(layout));
      writing(scratch, [&] { copy.write_at(0, header); });
      return [&, offset = std::ssize(header)](std::int64_t first, std::span<const float> values) {
        writing(scratch, [&] { copy.write_at(offset + (first * std::int64_t{sizeof(float)}), bytes_of(values)); });
        pulse();
      };
    });
    return std::make_unique<ArraySource>(StoredArray(std::move(copy), path, 3), layout);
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
