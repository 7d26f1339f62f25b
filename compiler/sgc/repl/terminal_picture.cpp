#include "compiler/sgc/repl/terminal_picture.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

namespace sgc {
namespace {

/// From black through violet and orange to pale yellow, ever brighter.
std::vector<sg::Rgb> heat_palette() {
  constexpr std::array<sg::Rgb, 5> stops{{{0, 0, 0}, {70, 24, 120}, {190, 55, 95}, {250, 145, 30}, {255, 250, 185}}};
  std::vector<sg::Rgb> palette(256);
  for (int level = 0; level < 256; level++)
    for (int channel = 0; channel < 3; channel++)
      palette[level][channel] = static_cast<std::uint8_t>(
          std::lerp(stops[level / 64][channel], stops[(level / 64) + 1][channel], (level % 64) / 63.0));
  return palette;
}

int brightness(const sg::Rgb& colour) { return ((3 * colour[0]) + (6 * colour[1]) + colour[2]) / 10; }

/// Greys are averaged, which calms noise. Of colours the brightest wins, which keeps a thin curve.
sg::Rgb blend(const sg::Picture& picture, int left, int top, int right, int bottom) {
  std::optional<sg::Rgb> brightest;
  std::int64_t total = 0;
  for (int y = top; y < bottom; y++) {
    for (int x = left; x < right; x++) {
      const std::uint8_t value = picture.at(x, y);
      const sg::Rgb colour = picture.palette.empty() ? sg::Rgb{value, value, value} : picture.palette[value];
      const bool grey = colour[0] == colour[1] && colour[1] == colour[2];
      total += colour[0];
      if (!grey && (!brightest || brightness(colour) > brightness(*brightest))) brightest = colour;
    }
  }
  const auto mean = static_cast<std::uint8_t>(total / (right - left) / (bottom - top));
  return brightest.value_or(sg::Rgb{mean, mean, mean});
}

}  // namespace

std::string terminal_picture(const sg::Picture& picture, bool colour) {
  winsize window{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_col < 10 || window.ws_row < 10)
    window = {.ws_row = 30, .ws_col = 80};
  double scale = std::min((window.ws_col - 1.0) / picture.width, 2 * (window.ws_row - 5.0) / picture.height);
  if (scale > 1) scale = std::min(std::floor(scale), 2.0);
  const int columns = std::max(1, static_cast<int>(picture.width * scale));
  const int rows = std::max(1, static_cast<int>(std::ceil(picture.height * scale / 2)));
  const auto pixel = [&](int column, int half_row, int half_rows) {
    const int left = static_cast<int>(std::int64_t{column} * picture.width / columns);
    const int top = static_cast<int>(std::int64_t{half_row} * picture.height / (2 * rows));
    const int right = static_cast<int>((column + std::int64_t{1}) * picture.width / columns);
    const int bottom = static_cast<int>((std::int64_t{half_row} + half_rows) * picture.height / (2 * rows));
    return blend(picture, left, top, std::max(right, left + 1), std::max(bottom, top + 1));
  };

  constexpr std::string_view shades = " .:-=+*#%@";
  std::string text;
  for (int row = 0; row < rows; row++) {
    std::optional<std::pair<sg::Rgb, sg::Rgb>> inks;
    for (int column = 0; column < columns; column++) {
      if (!colour) {
        text += shades[brightness(pixel(column, 2 * row, 2)) * shades.size() / 256];
        continue;
      }
      const std::pair halves(pixel(column, 2 * row, 1), pixel(column, (2 * row) + 1, 1));
      if (const auto& [upper, lower] = halves; halves != inks)
        text += fmt::format("\x1b[38;2;{};{};{};48;2;{};{};{}m", upper[0], upper[1], upper[2], lower[0], lower[1],
                            lower[2]);
      inks = halves;
      text += "▀";
    }
    text += colour ? "\x1b[0m\n" : "\n";
  }
  return text;
}

std::string terminal_picture(const FlatMap& map, bool colour) {
  // A signal becomes a plot, with a bar for each position.
  const int width = map.height > 1 ? map.width : std::min(map.width, 1024);
  sg::Picture picture(width, map.height > 1 ? map.height : std::max(12, width / 6));
  picture.palette = heat_palette();
  if (map.height > 1) {
    picture.pixels = map.levels;
    return terminal_picture(picture, colour);
  }
  for (std::int64_t i = 0; i < map.width; i++) {
    const int level = map.levels[i];
    const auto x = static_cast<int>(i * width / map.width);
    for (int y = picture.height - 1 - ((picture.height - 1) * level * level / (255 * 255)); y < picture.height; y++)
      picture.at(x, y) = std::max(picture.at(x, y), map.levels[i]);
  }
  return terminal_picture(picture, colour);
}

}  // namespace sgc
