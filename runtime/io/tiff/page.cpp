#include "runtime/io/tiff/page.h"

#include <limits>

#include "runtime/support/error.h"

namespace sg::tiff {
namespace {

constexpr std::uint32_t longest_side = std::numeric_limits<int>::max();
constexpr double largest_block = 0x1p32;
constexpr double largest_spare_block = 0x1p26;  ///< Where it is far larger than the image.

bool is_grey(int photometric) { return photometric == PHOTOMETRIC_MINISBLACK || photometric == PHOTOMETRIC_MINISWHITE; }

float packed_sample(const char* row, std::int64_t index, int bits) {
  std::uint64_t value = 0;
  for (std::int64_t bit = index * bits; bit < (index + 1) * bits; bit++)
    value = value << 1 | (static_cast<unsigned char>(row[bit / 8]) >> (7 - bit % 8) & 1U);
  return static_cast<float>(value);
}

}  // namespace

void damaged(const Handle& file) {
  throw Error("it is damaged or cut short" + (file.error.empty() ? "" : " (libtiff: " + file.error + ")"));
}

Page::Page(Handle& file) : file_(&file), bits_(file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1)) {
  const auto width = file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH);
  const auto height = file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH);
  const bool tiled = TIFFIsTiled(file.get()) != 0;
  const auto across = tiled ? file.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : width;
  const auto down = tiled ? file.field<std::uint32_t>(TIFFTAG_TILELENGTH)
                          : std::min(height, file.field(TIFFTAG_ROWSPERSTRIP, height));
  if (std::min({width, height, across, down}) == 0 || std::max({width, height, across, down}) > longest_side)
    damaged(file);
  if (file.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH, 1) > 1)
    throw Error("its pages have a depth of their own; save a page for each z");
  layout_.size = {static_cast<int>(width), static_cast<int>(height), 1};
  block_ = {static_cast<int>(across), static_cast<int>(down), 1};
  if (!take_samples()) take_colours();
  const bool spare = 1.0 * across * down > 4.0 * width * height;
  if (block_bytes() / 2 > (spare ? largest_spare_block : largest_block))
    throw Error("its strips or tiles pass the limit of size; save it in smaller ones");
}

bool Page::take_samples() {
  TIFF* tiff = file_->get();
  const int samples = file_->field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
  const bool separate = file_->field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  int photometric = file_->field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  if (photometric == PHOTOMETRIC_YCBCR && !separate &&
      file_->field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG) {
    TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    photometric = PHOTOMETRIC_RGB;
  }
  const bool colour = photometric == PHOTOMETRIC_RGB && samples >= 3;
  if (bits_ < 8 || !(colour || is_grey(photometric))) return false;

  const int format = file_->field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
  const char kind = format <= SAMPLEFORMAT_VOID ? "uuifu"[format] : 'c';
  for (const items::Type& type : items::types)
    if (type.kind == kind && type.size * 8 == bits_ && bits_ <= 64) converter_ = type.converter;
  if (converter_ == nullptr && (kind != 'u' || bits_ > 16))
    throw Error("its samples of " + std::to_string(bits_) + " bits are not a known type of real number");
  if (photometric == PHOTOMETRIC_MINISWHITE && kind == 'u') white_ = std::ldexp(1.0F, bits_) - 1;
  layout_.kind = samples <= 2 ? ImageLayout::Kind::Grey : ImageLayout::Kind::Values;
  if (colour) layout_.kind = ImageLayout::Kind::Colour;
  layout_.channels = samples;
  interleaved_ = separate ? 1 : samples;
  row_bytes_ = ((std::int64_t{block_[0]} * interleaved_ * bits_) + 7) / 8;
  return true;
}

void Page::take_colours() {
  std::array<char, 1024> reason{};
  if (TIFFRGBAImageOK(file_->get(), reason.data()) == 0)
    throw Error(std::string("its kind of colour is not known (libtiff: ") + reason.data() + ")");
  const bool grey = is_grey(file_->field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK));
  as_colours_ = true;
  layout_.kind = grey ? ImageLayout::Kind::Grey : ImageLayout::Kind::Colour;
  interleaved_ = layout_.channels = grey ? 1 : 3;
  row_bytes_ = block_[0] * std::int64_t{sizeof(std::uint32_t)};
}

void Page::decode(const Area::Point& corner, int layer, std::vector<char>& block) const {
  TIFF* tiff = file_->get();
  const bool tiled = TIFFIsTiled(tiff) != 0;
  const int rows = std::min(block_[1], layout_.size[1] - corner[1]);
  block.resize(row_bytes_ * (tiled ? block_[1] : rows));
  file_->error.clear();
  if (as_colours_) {
    std::array<char, 1024> reason{};
    TIFFRGBAImage image{};
    if (TIFFRGBAImageBegin(&image, tiff, 1, reason.data()) == 0) throw Error(std::string("libtiff: ") + reason.data());
    image.orientation = image.req_orientation = ORIENTATION_TOPLEFT;
    image.col_offset = corner[0];
    image.row_offset = corner[1];
    const int done = TIFFRGBAImageGet(&image, reinterpret_cast<std::uint32_t*>(block.data()), block_[0], rows);
    TIFFRGBAImageEnd(&image);
    if (done == 0 || !file_->error.empty()) damaged(*file_);
    return;
  }
  const std::uint32_t index =
      tiled ? TIFFComputeTile(tiff, corner[0], corner[1], 0, layer) : TIFFComputeStrip(tiff, corner[1], layer);
  // Geographic tools leave out the tiles that are all 0.
  if (tiled && TIFFGetStrileOffset(tiff, index) == 0 && TIFFGetStrileByteCount(tiff, index) == 0 &&
      file_->error.empty()) {
    std::ranges::fill(block, 0);
  } else if ((tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, index, block.data(), std::ssize(block)) !=
             std::ssize(block)) {
    damaged(*file_);
  }
}

void Page::convert(const std::vector<char>& block, int row, int first, int count, std::vector<float>& values) const {
  const char* line = &block[row * row_bytes_];
  const std::int64_t start = std::int64_t{first} * interleaved_;
  values.resize(std::int64_t{count} * interleaved_);
  if (as_colours_) {
    const auto* pixels = reinterpret_cast<const std::uint32_t*>(line) + first;
    for (std::size_t i = 0; i < values.size(); i++)
      values[i] = static_cast<float>(pixels[i / interleaved_] >> (8 * (i % interleaved_)) & 0xFFU);
  } else if (converter_ != nullptr) {
    converter_(line + (start * bits_ / 8), values);
  } else {
    for (std::int64_t i = 0; i < std::ssize(values); i++) values[i] = packed_sample(line, start + i, bits_);
  }
  for (std::size_t i = 0; white_ > 0 && i < values.size(); i += interleaved_) values[i] = white_ - values[i];
}

}  // namespace sg::tiff
