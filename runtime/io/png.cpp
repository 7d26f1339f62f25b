#include "runtime/io/png.h"

#include <png.h>
#include <zlib.h>

#include <cerrno>
#include <csetjmp>
#include <system_error>

#include "runtime/io/file.h"

namespace sg {
namespace {

/// libpng's state for one file, with its long jumps turned into exceptions.
class Codec {
 public:
  enum class Direction { Read, Write };

  Codec(Direction direction, const File& file) : reads_(direction == Direction::Read) {
    const auto on_error = [](png_structp state, png_const_charp message) {
      static_cast<Codec*>(png_get_error_ptr(state))->message_ = message;
      png_longjmp(state, 1);
    };
    const auto on_warning = [](png_structp, png_const_charp) {};
    png =
        (reads_ ? png_create_read_struct : png_create_write_struct)(PNG_LIBPNG_VER_STRING, this, on_error, on_warning);
    info = png_create_info_struct(png);
    png_init_io(png, file.handle());
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  }
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  ~Codec() { reads_ ? png_destroy_read_struct(&png, &info, nullptr) : png_destroy_write_struct(&png, &info); }

  /// The calls may own nothing, since an error jumps out of them.
  void run(const std::function<void()>& calls) {
    if (setjmp(png_jmpbuf(png)) == 0) return calls();
    if (reads_) throw Error("it is damaged or cut short (libpng: " + message_ + ")");
    throw Error(message_ == "Write Error" ? std::generic_category().message(errno) : message_);
  }

  png_structp png = nullptr;
  png_infop info = nullptr;

 private:
  bool reads_;
  std::string message_;
};

void take_channel(const png_byte* row, int bytes, int channels, std::span<float> values) {
  const std::size_t stride = static_cast<std::size_t>(channels) * bytes;
  for (std::size_t x = 0; x < values.size(); x++)
    values[x] = static_cast<float>(bytes == 1 ? row[x * stride] : row[x * stride] << 8 | row[x * stride + 1]);
}

/// The chunk may follow the pixels, where libpng would meet it too late.
bool has_exif(const File& file) {
  constexpr int signature = 8;
  constexpr int checksum = 4;
  std::array<char, 8> head{};
  for (std::int64_t at = signature, size = file.size(); at + std::ssize(head) <= size;) {
    file.read_at(at, head);
    const std::string_view type(&head[4], 4);
    if (type == "eXIf" || type == "IEND") return type == "eXIf";
    at += std::ssize(head) + png_get_uint_32(reinterpret_cast<const png_byte*>(head.data())) + checksum;
  }
  return false;
}

}  // namespace

bool read_png(const std::filesystem::path& path, const ImageAllocator& allocate) {
  return reading(path, [&] {
    const File file = File::open(path);
    Codec codec(Codec::Direction::Read, file);
    codec.run([&] { png_read_info(codec.png, codec.info); });
    if (has_exif(file)) return false;

    const int type = png_get_color_type(codec.png, codec.info);
    const bool colour = (type & PNG_COLOR_MASK_COLOR) != 0;
    const bool alpha = (type & PNG_COLOR_MASK_ALPHA) != 0 || png_get_valid(codec.png, codec.info, PNG_INFO_tRNS) != 0;
    const ImageLayout layout{.kind = colour ? ImageLayout::Kind::Colour : ImageLayout::Kind::Grey,
                             .channels = (colour ? 3 : 1) + (alpha ? 1 : 0),
                             .size = {static_cast<int>(png_get_image_width(codec.png, codec.info)),
                                      static_cast<int>(png_get_image_height(codec.png, codec.info)), 1}};
    const ImageSink sink = allocate(layout);

    int passes = 1;
    codec.run([&] {
      png_set_expand(codec.png);
      passes = png_set_interlace_handling(codec.png);
      png_read_update_info(codec.png, codec.info);
    });
    const int bytes = png_get_bit_depth(codec.png, codec.info) / 8;
    const std::size_t row_bytes = png_get_rowbytes(codec.png, codec.info);
    const std::size_t row_stride = passes > 1 ? row_bytes : 0;  // Only an interlaced file needs its rows kept.
    std::vector<png_byte> rows(row_bytes + row_stride * (layout.size[1] - 1));
    std::vector<float> values(layout.size[0]);
    for (int pass = 1; pass <= passes; pass++) {
      for (std::int64_t y = 0; y < layout.size[1]; y++) {
        png_byte* row = &rows[y * row_stride];
        codec.run([&] { png_read_row(codec.png, row, nullptr); });
        for (std::int64_t channel = 0; pass == passes && channel < layout.channels; channel++) {
          take_channel(row + (channel * bytes), bytes, layout.channels, values);
          sink((channel * layout.samples()) + (y * layout.size[0]), values);
        }
      }
    }
    return true;
  });
}

void write_png(const std::filesystem::path& path, const Picture& picture) {
  std::vector<png_color> palette;
  for (const auto& [red, green, blue] : picture.palette) palette.push_back({red, green, blue});
  writing(path, [&] {
    File file = File::create(path);
    Codec codec(Codec::Direction::Write, file);
    codec.run([&] {
      png_set_IHDR(codec.png, codec.info, picture.width, picture.height, 8,
                   palette.empty() ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_PALETTE, PNG_INTERLACE_NONE,
                   PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
      if (!palette.empty()) png_set_PLTE(codec.png, codec.info, palette.data(), static_cast<int>(palette.size()));
      png_set_check_for_invalid_index(codec.png, 0);
      png_set_filter(codec.png, 0, PNG_FILTER_NONE);
      png_set_compression_level(codec.png, Z_BEST_SPEED);
      png_set_compression_strategy(codec.png, Z_RLE);
      png_write_info(codec.png, codec.info);
      for (std::size_t y = 0; y < static_cast<std::size_t>(picture.height); y++)
        png_write_row(codec.png, &picture.pixels[y * picture.width]);
      png_write_end(codec.png, nullptr);
    });
    file.close();
  });
}

}  // namespace sg
