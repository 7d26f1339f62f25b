#include <cerrno>
#include <system_error>
#include <vector>

#include "runtime/io/tiff/entries.h"
#include "runtime/io/tiff/handle.h"
#include "runtime/support/error.h"

void sg_write_tiff(const char* path, int width, int height, const sg::GreyFiller& fill) {
  constexpr int side = 256;
  constexpr int tiles_at_once = 16;
  constexpr double most_classic_pixels = 3e9;
  const sg::tiff::Handle file(path, 1.0 * width * height > most_classic_pixels ? "w8" : "w");
  const auto require = [](bool done) {
    if (!done) throw sg::Error(std::generic_category().message(errno));
  };
  TIFF* tiff = file.get();
  require(tiff != nullptr);
  for (const auto& [tag, value] : {std::pair{TIFFTAG_IMAGEWIDTH, width},
                                   {TIFFTAG_IMAGELENGTH, height},
                                   {TIFFTAG_TILEWIDTH, side},
                                   {TIFFTAG_TILELENGTH, side},
                                   {TIFFTAG_BITSPERSAMPLE, 8},
                                   {TIFFTAG_SAMPLESPERPIXEL, 1},
                                   {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
                                   {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
                                   {TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE},
                                   {TIFFTAG_ZIPQUALITY, 1}})
    TIFFSetField(tiff, tag, value);

  std::vector<std::uint8_t> greys;
  std::vector<std::uint8_t> tile;
  sg::Area{.high = {width, height, 1}}.for_each_part({side * tiles_at_once, side, 1}, [&](const sg::Area& area) {
    greys.resize(area.count());
    fill(area, greys);
    area.for_each_part({side, side, 1}, [&](const sg::Area& part) {
      tile.assign(std::size_t{side} * side, 0);
      part.for_each_row([&](const sg::Area::Point& at) {
        std::copy_n(&greys[area.index(at)], part.length(0), &tile[std::size_t{side} * (at[1] - part.low[1])]);
      });
      require(TIFFWriteTile(tiff, tile.data(), part.low[0], part.low[1], 0, 0) >= 0);
    });
  });
  require(TIFFFlush(tiff) != 0);
}
