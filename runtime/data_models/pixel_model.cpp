#include "runtime/data_models/pixel_model.h"

#include <fmt/core.h>

#include <algorithm>

namespace sg {
namespace {

using Shift = std::array<double, 3>;

std::int64_t nearest_on_axis(const ImageLayout& layout, const Grid& grid, const Shift& shift, int axis, int point) {
  const double sample = round_to_grid(((point * grid.step) + shift[axis]) / layout.spacing[axis]);
  return static_cast<std::int64_t>(std::min(sample, layout.size[axis] - 1.0));
}

std::int64_t nearest_row(const ImageLayout& layout, const Grid& grid, const Shift& shift, const Offset& at) {
  return (nearest_on_axis(layout, grid, shift, 2, at[2]) * layout.size[1] +
          nearest_on_axis(layout, grid, shift, 1, at[1])) *
         layout.size[0];
}

void to_log_ratios(const pixel::Formula& formula, std::span<float> samples) {
  const auto [line, counts, table, low, high] = formula;
  if (counts)
    for (const float count : samples)
      if (count < 0) throw Error(fmt::format("it describes counts, but the image holds {:g}", count));
  if (table.empty()) {
    for (float& sample : samples) sample = static_cast<float>(line.at(sample));
    return;
  }
  const auto bins = static_cast<double>(table.size());
  for (float& sample : samples)
    sample = pixel::is_finite(sample) ? table[static_cast<int>(pixel::bin_of<double>(sample, low, high, bins))] : NAN;
}

}  // namespace

void require_same_axes(const ImageLayout& layout, const Grid& grid) {
  for (int axis = grid.axes; axis < 3; axis++)
    if (layout.size[axis] > 1)
      throw Error(fmt::format("it describes one sample, but the symbol lacks the image's {} axis", "xyz"[axis]));
}

std::int64_t nearest_sample(const ImageLayout& layout, const Grid& grid, std::int64_t index, const Shift& shift) {
  const Offset at = grid.position(index);
  return nearest_row(layout, grid, shift, at) + nearest_on_axis(layout, grid, shift, 0, at[0]);
}

std::optional<int> channel_argument(Arguments& arguments) {
  if (!arguments.has("channel")) return std::nullopt;
  return static_cast<int>(arguments.number("channel", Arguments::Range::Index));
}

std::span<const float> samples_of(FeatureCache& features, std::optional<int> channel) {
  return channel ? features.channel(*channel) : features.intensity();
}

void gather_nearest(const ImageLayout& layout, std::span<const float> samples, const Grid& grid,
                    std::span<float> values, const Shift& shift) {
  require_same_axes(layout, grid);
  const int width = grid.size[0];
  std::vector<int> columns(grid.step == layout.spacing[0] && width == layout.size[0] ? 0 : width);
  for (int x = 0; x < std::ssize(columns); x++)
    columns[x] = static_cast<int>(nearest_on_axis(layout, grid, shift, 0, x));

  for (std::int64_t start = 0; start < grid.count(); start += width) {
    const float* from = &samples[nearest_row(layout, grid, shift, grid.position(start))];
    const std::span<float> row = values.subspan(start, width);
    if (columns.empty()) std::copy_n(from, width, row.begin());
    for (std::size_t x = 0; x < columns.size(); x++) row[x] = from[columns[x]];
  }
}

PixelModel::PixelModel(Arguments& arguments) : channel_(channel_argument(arguments)) {}

void PixelModel::score(FeatureCache& features, const Grid& grid, std::span<float> log_ratios) const {
  gather_nearest(features.image().layout, samples_of(features, channel_), grid, log_ratios,
                 features.grid_shift(grid.step));
  to_log_ratios(formula(), log_ratios);
}

Needs PixelModel::needs(const ImageLayout& /*image*/) const {
  return {.reach = 0, .channel = channel_, .low = expected_[0], .high = expected_[1], .noise = expected_[2]};
}

void PixelModel::paint_background(Image& image, Random& random) const { draw(false, image.channel(channel()), random); }

void PixelModel::paint_brick(Image& image, const Grid& grid, std::int64_t index, Random& random) const {
  require_same_axes(image.layout, grid);
  draw(true, image.channel(channel()).subspan(nearest_sample(image.layout, grid, index), 1), random);
}

}  // namespace sg
