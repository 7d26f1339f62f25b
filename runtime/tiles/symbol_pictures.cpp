#include "runtime/tiles/symbol_pictures.h"

#include <utility>

#include "runtime/io/pictures/views.h"
#include "runtime/io/png.h"
#include "runtime/io/tiff_file.h"
#include "runtime/scenes/position_map.h"
#include "runtime/tiles/survey.h"

namespace sg::tiles {
namespace {

/// What any_plane_on gives, for an area of a symbol's finest grid at a time.
class PositionReader {
 public:
  PositionReader(const Model& model, int symbol, const Extent& extent, const MarginalFiles& marginals)
      : model_(model), extent_(extent), finest_(position_grid(model, symbol, extent)), marginals_(marginals) {
    for (int plane = model.symbols[symbol].first, left = model.symbols[symbol].count; left-- > 0; plane++)
      by_step_[model.planes[plane].step].push_back(plane);
  }

  [[nodiscard]] const Grid& grid() const { return finest_; }

  std::span<const float> read(const Area& area) {
    read_planes(by_step_.begin()->second, area, map_);
    for (auto step = std::next(by_step_.begin()); step != by_step_.end(); ++step) add_coarser(step->second, area);
    return map_;
  }

 private:
  void read_planes(std::span<const int> planes, const Area& area, std::vector<float>& any) {
    any.assign(area.count(), 0);
    plane_.resize(any.size());
    for (const int plane : planes) {
      marginals_.read(plane, area, plane_);
      std::ranges::transform(any, plane_, any.begin(), [](float a, float b) { return either(a, b); });
    }
  }

  void add_coarser(std::span<const int> planes, const Area& area) {
    const Grid coarse = grid_of(model_.planes[planes[0]], extent_);
    const auto nearest = [&](int axis, int point) { return coarse.nearest(axis, point * finest_.step); };
    Area points;
    for (int axis = 0; axis < 3; axis++) {
      points.low[axis] = nearest(axis, area.low[axis]);
      points.high[axis] = nearest(axis, area.high[axis] - 1) + 1;
    }
    read_planes(planes, points, coarse_);
    std::vector<int> columns(area.length(0));
    for (int x = 0; x < area.length(0); x++) columns[x] = nearest(0, area.low[0] + x) - points.low[0];
    std::vector<float> row(columns.size());
    std::int64_t stretched = -1;
    area.for_each_row([&](const Area::Point& at) {
      const std::int64_t start = points.index({points.low[0], nearest(1, at[1]), nearest(2, at[2])});
      if (std::exchange(stretched, start) != start)
        std::ranges::transform(columns, row.begin(), [&](int column) { return coarse_[start + column]; });
      float* values = &map_[area.index(at)];
      for (std::size_t x = 0; x < row.size(); x++) values[x] = either(values[x], row[x]);
    });
  }

  const Model& model_;
  Extent extent_;
  Grid finest_;
  const MarginalFiles& marginals_;
  std::map<double, std::vector<int>> by_step_;
  std::vector<float> map_, plane_, coarse_;
};

}  // namespace

void write_symbol_pictures(const std::filesystem::path& stem, const Model& model, int symbol, const ImageLayout& image,
                           const MarginalFiles& marginals, double values, const Pulse& pulse) {
  PositionReader reader(model, symbol, image.extent(), marginals);
  const Grid& grid = reader.grid();
  const Area whole{.high = grid.size};
  const int factor = reduction(grid.size, values);
  const Area blocks = reduced(whole, factor);
  std::vector<float> peaks(blocks.count());
  const auto read = [&](const Area& area) {
    pulse();
    const std::span<const float> map = reader.read(area);
    for_each_run(area, area, map, factor, blocks, [&](std::int64_t block, std::span<const float> run) {
      peaks[block] = std::max(peaks[block], std::ranges::max(run));
    });
    return map;
  };
  if (grid.axes == 2) {
    write_tiff(stem.string() + ".tif", grid.size[0], grid.size[1],
               [&](const Area& area, std::span<std::uint8_t> greys) {
                 std::ranges::transform(read(area), greys.begin(), [](float on) { return to_byte(on * 255); });
               });
  } else {
    constexpr int part_values = 1 << 18;
    const int width = std::min(grid.size[0], part_values);
    whole.for_each_part({width, part_values / width, 1}, read);
  }
  write_png(stem.string() + ".png", probability_picture({blocks.high, grid.axes, grid.step * factor}, peaks,
                                                        reduced(image, reduction(image.size, values))));
}

}  // namespace sg::tiles
