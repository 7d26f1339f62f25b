#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sg {

/// A line plot with axes and a legend.
struct Plot {
  struct Axis {
    std::string label;
    std::optional<std::array<double, 2>> range;  ///< Unset: round numbers about the data.
    bool whole_numbers = false;                  ///< For its ticks.
  };
  struct Line {
    enum class Style { Solid, Marked, Guide };  ///< Marked has a dot at each point, and Guide is grey and dashed.
    std::string name;                           ///< Empty: not in the legend.
    std::vector<std::array<double, 2>> points;  ///< One that is not finite leaves a gap.
    Style style = Style::Solid;
  };
  std::string title;
  Axis x, y;
  std::vector<Line> lines;
};

/// Text for between the tags of SVG or HTML.
std::string xml_escaped(std::string_view text);

/// The text of an SVG file.
std::string plot_svg(const Plot& plot);

}  // namespace sg
