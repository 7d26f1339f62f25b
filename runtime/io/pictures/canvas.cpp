#include "runtime/io/pictures/canvas.h"

#include <algorithm>
#include <cctype>
#include <cmath>

namespace sg {
namespace {

constexpr int greys = 240;
constexpr std::array<Rgb, 10> colours{{{255, 196, 0},
                                       {0, 200, 255},
                                       {255, 90, 120},
                                       {90, 230, 110},
                                       {200, 140, 255},
                                       {255, 135, 50},
                                       {70, 130, 255},
                                       {220, 245, 90},
                                       {255, 130, 230},
                                       {60, 235, 205}}};

constexpr int glyph_rows = 7;
constexpr int glyph_columns = 5;
/// After its character, each glyph has a base-32 digit for each row, whose bits are the row's pixels.
constexpr std::string_view glyphs =
    "AehhvhhhBuhhuhhuCehgggheDuhhhhhuEvgguggvFvggugggGehgnhhfHhhhvhhhIe44444eJ72222icKhikokihLggggggv"
    "MhrllhhhNhhpljhhOehhhhhePuhhugggQehhhlidRuhhukihSfgge11uTv444444UhhhhhheVhhhhha4WhhhlllaXhha4ahh"
    "Yhha4444Zv1248gv0ehjlphe14c4444e2eh1248v3u11e11u426aiv225vgu11he668guhhe7v1248888ehhehhe9ehhf12c"
    ".00000cc,0000c48-000v000+044v440=00v0v00_000000v?eh12404 0000000";

std::string_view glyph(char character) {
  for (std::size_t at = 0; at < glyphs.size(); at += 1 + glyph_rows)
    if (glyphs[at] == std::toupper(static_cast<unsigned char>(character))) return glyphs.substr(at + 1, glyph_rows);
  return glyph('?');
}

}  // namespace

Canvas::Canvas(int width, int height) : picture(width, height) {
  for (int level = 0; level < greys; level++) {
    const auto value = static_cast<std::uint8_t>(level * 255 / (greys - 1));
    picture.palette.push_back({value, value, value});
  }
  picture.palette.insert(picture.palette.end(), colours.begin(), colours.end());
}

Canvas::Ink Canvas::grey(float brightness) {
  return brightness > 0 ? static_cast<Ink>(std::min(brightness * greys, greys - 1.0F)) : 0;
}

Canvas::Ink Canvas::colour(int index) { return static_cast<Ink>(greys + index % colours.size()); }

Point Canvas::near_picture(Point point) const {
  constexpr double margin = 16;
  return {std::fmin(std::fmax(point.x, -margin), picture.width + margin),
          std::fmin(std::fmax(point.y, -margin), picture.height + margin)};
}

void Canvas::fill(Point corner, Point opposite, Ink ink) {
  const auto pixel = [](double coordinate) { return static_cast<int>(std::floor(coordinate + 0.5)); };
  corner = near_picture(corner);
  opposite = near_picture(opposite);
  for (int y = std::max(pixel(corner.y), 0); y <= std::min(pixel(opposite.y), picture.height - 1); y++)
    for (int x = std::max(pixel(corner.x), 0); x <= std::min(pixel(opposite.x), picture.width - 1); x++)
      picture.at(x, y) = ink;
}

void Canvas::line(Point from, Point to, Ink ink, int thickness) {
  from = near_picture(from);
  to = near_picture(to);
  const int steps = static_cast<int>(std::ceil(std::max({std::abs(to.x - from.x), std::abs(to.y - from.y), 1.0})));
  for (int step = 0; step <= steps; step++)
    dot({from.x + (to.x - from.x) * step / steps, from.y + (to.y - from.y) * step / steps}, thickness, ink);
}

void Canvas::dot(Point centre, int diameter, Ink ink) {
  const double reach = (diameter - 1) / 2.0;
  for (int row = 0; row < diameter; row++) {
    const double dy = row - reach;
    const double inset = std::floor(diameter / 2.0 - std::sqrt(diameter * diameter / 4.0 - dy * dy) + 0.4);
    fill({centre.x - reach + inset, centre.y + dy}, {centre.x + reach - inset, centre.y + dy}, ink);
  }
}

void Canvas::box(Point corner, Point opposite, Ink ink, int thickness) {
  for (const Point other : {Point{corner.x, opposite.y}, Point{opposite.x, corner.y}}) {
    line(corner, other, ink, thickness);
    line(other, opposite, ink, thickness);
  }
}

void Canvas::text(Point top_left, std::string_view words, Ink ink) {
  for (const char character : words) {
    const std::string_view rows = glyph(character);
    for (int row = 0; row < glyph_rows; row++) {
      const int bits = rows[row] <= '9' ? rows[row] - '0' : rows[row] - 'a' + 10;
      for (int column = 0; column < glyph_columns; column++)
        if ((bits >> (glyph_columns - 1 - column) & 1) != 0) dot({top_left.x + column, top_left.y + row}, 1, ink);
    }
    top_left.x += letter_width;
  }
}

}  // namespace sg
