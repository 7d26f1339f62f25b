#include "runtime/data_models/windows/cells.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "runtime/data_models/windows/vectorised.h"
#include "runtime/support/error.h"

namespace sg::windows {
namespace {

SG_WIDE_LOOPS void raise_to(const float* values, std::ptrdiff_t count, float* __restrict peaks) {
  for (std::ptrdiff_t i = 0; i < count; i++) peaks[i] = values[i] > peaks[i] ? values[i] : peaks[i];
}

}  // namespace

std::array<int, 2> cells_of(Arguments& arguments) {
  std::vector<double> cells = arguments.tuple("cells", Arguments::Range::Count);
  if (cells.empty()) cells = {arguments.number("cells", Arguments::Range::Count)};
  if (cells.size() <= 2 && std::ranges::max(cells) <= most_cells)
    return {static_cast<int>(cells.front()), static_cast<int>(cells.back())};
  arguments.refuse("cells", fmt::format("`cells` must be a width and a height of at most {}", most_cells),
                   "write `cells = (7, 7)`, with a larger `cell` for a larger window");
  return {1, 1};
}

void require_pixel_in_cell(const ImageLayout& layout, double cell) {
  const double sample = std::min(layout.spacing[0], layout.spacing[1]);
  if (cell < sample) throw Error(fmt::format("a cell of {:g} is smaller than a pixel, which is {:g}", cell, sample));
}

void shape_peaks(ScoreMap& map, int reach, float ceiling, float sharpness) {
  constexpr float lowest = std::numeric_limits<float>::lowest();
  const std::vector<float> scores = map.values;
  std::vector<float> columns(map.columns + (2 * reach));
  std::vector<float> peaks(map.columns);
  for (std::ptrdiff_t y = 0; y < map.rows; y++) {
    const std::ptrdiff_t top = std::max<std::ptrdiff_t>(y - reach, 0);
    std::ranges::fill(columns, lowest);
    for (std::ptrdiff_t row = top; row <= y + reach && row < map.rows; row++)
      raise_to(&scores[row * map.columns], map.columns, &columns[reach]);
    std::ranges::fill(peaks, lowest);
    for (int shift = 0; shift <= 2 * reach; shift++) raise_to(&columns[shift], map.columns, peaks.data());
    float* line = &map.values[y * map.columns];
    for (int x = 0; x < map.columns; x++)
      line[x] = (peaks[x] / (1 + (std::max(peaks[x], 0.0F) / ceiling))) - (sharpness * (peaks[x] - line[x]));
  }
}

}  // namespace sg::windows
