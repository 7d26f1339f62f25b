#include "runtime/io/plot.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace sg {
namespace {

using Point = std::array<double, 2>;

constexpr double width = 640;
constexpr double left = 84;
constexpr double right = width - 28;
constexpr double top = 48;
constexpr double bottom = 388;
constexpr double legend_top = bottom + 72;
constexpr double legend_row = 20;
/// Okabe and Ito's colours, which the colour-blind can tell apart.
constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"};

bool is_finite(const Point& point) { return std::isfinite(point[0]) && std::isfinite(point[1]); }

/// An axis with ticks at round numbers.
class Scale {
 public:
  Scale(const Plot& plot, int axis) : from_(axis == 0 ? left : bottom), to_(axis == 0 ? right : top) {
    const Plot::Axis& wanted = axis == 0 ? plot.x : plot.y;
    const Point range = wanted.range.value_or(data_range(plot, axis));
    low_ = range[0];
    high_ = range[1];
    if (const double least = std::max(std::abs(low_) * 1e-9, 1e-30); high_ - low_ < least) {
      const double margin = std::max(std::abs(low_) / 100, 1.0);
      low_ -= margin;
      high_ += margin;
    }
    const double rough = (high_ - low_) / 7;
    const double power = std::pow(10, std::floor(std::log10(rough)));
    for (const double multiple : {10, 5, 2, 1})
      if (multiple * power >= rough) tick_ = std::max(multiple * power, wanted.whole_numbers ? 1.0 : 0.0);
    if (wanted.range) return;
    low_ = std::floor(low_ / tick_) * tick_;
    high_ = std::ceil(high_ / tick_) * tick_;
  }

  [[nodiscard]] double place(double value) const {
    return from_ + ((to_ - from_) * (std::clamp(value, low_, high_) - low_) / (high_ - low_));
  }

  [[nodiscard]] std::vector<double> ticks() const {
    std::vector<double> ticks;
    for (auto i = std::llround(std::ceil((low_ / tick_) - 1e-6)); static_cast<double>(i) <= (high_ / tick_) + 1e-6; i++)
      ticks.push_back(static_cast<double>(i) * tick_);
    return ticks;
  }

 private:
  static Point data_range(const Plot& plot, int axis) {
    Point range{std::numeric_limits<double>::max(), std::numeric_limits<double>::lowest()};
    for (const Plot::Line& line : plot.lines)
      for (const Point& point : line.points)
        if (is_finite(point)) range = {std::min(range[0], point[axis]), std::max(range[1], point[axis])};
    return range[0] <= range[1] ? range : Point{0, 1};
  }

  double from_, to_;
  double low_ = 0, high_ = 1, tick_ = 1;
};

std::string text_at(double x, double y, std::string_view anchor, std::string_view text, std::string_view more = "") {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"{}\"{}>{}</text>\n", x, y, anchor, more,
                     xml_escaped(text));
}

std::string axes_svg(const Plot& plot, const Scale& x, const Scale& y) {
  std::string labels;
  std::string grid;
  for (const double tick : x.ticks()) {
    grid += fmt::format("M{:.1f} {}V{}", x.place(tick), top, bottom);
    labels += text_at(x.place(tick), bottom + 18, "middle", fmt::format("{:.10g}", tick));
  }
  for (const double tick : y.ticks()) {
    grid += fmt::format("M{} {:.1f}H{}", left, y.place(tick), right);
    labels += text_at(left - 7, y.place(tick) + 4, "end", fmt::format("{:.10g}", tick));
  }
  return fmt::format("<path d=\"{}\" stroke=\"#e4e4e4\"/>\n", grid) +
         fmt::format("<path d=\"M{} {}V{}H{}\" fill=\"none\" stroke=\"#555\"/>\n", left, top, bottom, right) + labels +
         text_at(left, top - 18, "start", plot.title, R"( font-size="16" font-weight="bold")") +
         text_at((left + right) / 2, bottom + 42, "middle", plot.x.label, R"( font-size="14")") +
         text_at(-(top + bottom) / 2, 18, "middle", plot.y.label, R"svg( font-size="14" transform="rotate(-90)")svg");
}

/// The points are in the picture's coordinates.
std::string line_svg(const std::vector<Point>& points, Plot::Line::Style style, std::string_view colour) {
  std::string path;
  std::string dots;
  std::string previous;
  for (const Point& point : points) {
    const std::string at = is_finite(point) ? fmt::format("{:.1f} {:.1f}", point[0], point[1]) : "";
    if (!at.empty() && at != previous) path += (previous.empty() ? "M" : "L") + at;
    if (!at.empty() && style == Plot::Line::Style::Marked)
      dots += fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"3\" fill=\"{}\"/>\n", point[0], point[1], colour);
    previous = at;
  }
  return fmt::format("<path d=\"{}\" fill=\"none\" stroke=\"{}\" stroke-linejoin=\"round\" {}/>\n{}", path, colour,
                     style == Plot::Line::Style::Guide ? R"(stroke-dasharray="5 4")" : R"(stroke-width="2")", dots);
}

}  // namespace

std::string xml_escaped(std::string_view text) {
  std::string xml;
  for (const char letter : text) {
    if (letter == '<' || letter == '>' || letter == '&') {
      xml += fmt::format("&#{};", int{letter});
    } else {
      xml += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
  }
  return xml;
}

std::string plot_svg(const Plot& plot) {
  const Scale x(plot, 0);
  const Scale y(plot, 1);
  std::string body = axes_svg(plot, x, y);
  double legend_y = legend_top;
  std::size_t used_colours = 0;
  for (const Plot::Line& line : plot.lines) {
    const char* colour = line.style == Plot::Line::Style::Guide ? "#888" : colours[used_colours++ % colours.size()];
    std::vector<Point> points = line.points;
    for (Point& point : points)
      if (is_finite(point)) point = {x.place(point[0]), y.place(point[1])};
    body += line_svg(points, line.style, colour);
    if (line.name.empty()) continue;
    body += line_svg({{left, legend_y - 4}, {left + 26, legend_y - 4}}, line.style, colour) +
            text_at(left + 36, legend_y, "start", line.name, R"( font-size="13")");
    legend_y += legend_row;
  }
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} {1}\" "
      "font-family=\"sans-serif\" font-size=\"12\" fill=\"#222\">\n"
      "<rect width=\"{0}\" height=\"{1}\" fill=\"white\"/>\n{2}</svg>\n",
      width, legend_y - 4, body);
}

}  // namespace sg
