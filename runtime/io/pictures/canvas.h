#pragma once

#include <string_view>

#include "runtime/io/picture.h"

namespace sg {

/// In pixels; a pixel's centre is at whole numbers.
struct Point {
  double x = 0;
  double y = 0;
};

/// A picture of greys with coloured drawing on top. Whatever falls outside it is left out.
class Canvas {
 public:
  using Ink = std::uint8_t;
  static constexpr int letter_width = 6;
  static constexpr int line_height = 11;

  Canvas(int width, int height);

  /// From 0 for black to 1 for white.
  static Ink grey(float brightness);
  /// Distinct colours, which repeat after ten.
  static Ink colour(int index);

  void fill(Point corner, Point opposite, Ink ink);
  void line(Point from, Point to, Ink ink, int thickness = 1);
  void dot(Point centre, int diameter, Ink ink);
  void box(Point corner, Point opposite, Ink ink, int thickness);
  /// Capitals, digits and some signs, 7 pixels tall.
  void text(Point top_left, std::string_view words, Ink ink);

  Picture picture;

 private:
  [[nodiscard]] Point near_picture(Point point) const;
};

}  // namespace sg
