#include "runtime/tiles/cut.h"

#include <cmath>
#include <limits>

namespace sg::tiles {
namespace {

constexpr double most_tiles = 1 << 20;

/// A cut along one axis.
struct Line {
  Line(const Cut& cut, int axis, int whole) : length(whole), overlap(2 * std::int64_t{cut.margin[axis]}) {
    if (length <= overlap) return;
    stride = round_up(static_cast<double>(length - overlap) / cut.counts[axis], cut.quantum[axis]);
    count = (length - overlap + stride - 1) / stride;
  }
  [[nodiscard]] int window() const { return static_cast<int>(count == 1 ? length : stride + overlap); }

  std::int64_t length, overlap, stride = 0, count = 1;
};

void cut_along(const Line& line, int axis, const Tile& whole, std::vector<Tile>& tiles) {
  const auto at = [&](std::int64_t offset) {
    return whole.window.low[axis] + static_cast<int>(std::min(offset, line.length));
  };
  for (std::int64_t i = 0; i < line.count; i++) {
    const std::int64_t start = i * line.stride;
    Tile tile = whole;
    tile.window.low[axis] = at(start);
    tile.window.high[axis] = at(start + line.window());
    if (i > 0) tile.core.low[axis] = std::max(tile.core.low[axis], at(start + (line.overlap / 2)));
    if (i + 1 < line.count)
      tile.core.high[axis] = std::min(tile.core.high[axis], at(start + line.stride + (line.overlap / 2)));
    tiles.push_back(tile);
    if (i == 0 || line.overlap == 0) continue;
    tile.window.high[axis] = at(start + line.overlap);
    tiles.push_back({.window = tile.window, .sign = -whole.sign});
  }
}

}  // namespace

int round_up(double length, int quantum) {
  return static_cast<int>(std::min<double>(std::ceil(length / quantum) * quantum, std::numeric_limits<int>::max()));
}

std::vector<Tile> Cut::tiles_of(const Tile& whole) const {
  std::vector<Tile> tiles{whole};
  for (int axis = 2; axis >= 0; axis--) {
    std::vector<Tile> parts;
    for (const Tile& tile : tiles) cut_along({*this, axis, whole.window.length(axis)}, axis, tile, parts);
    tiles = std::move(parts);
  }
  std::ranges::stable_sort(tiles, std::greater(),
                           [](const Tile& tile) { return std::pair(!tile.core.empty(), tile.window.size()); });
  return tiles;
}

Area::Point Cut::largest_window(const Area::Point& size) const {
  return {Line(*this, 0, size[0]).window(), Line(*this, 1, size[1]).window(), Line(*this, 2, size[2]).window()};
}

double Cut::redundancy(const Area::Point& size, bool with_overlaps) const {
  double product = 1;
  for (int axis = 0; axis < 3; axis++) {
    const Line line(*this, axis, size[axis]);
    product *= 1 + (static_cast<double>((line.count - 1) * line.overlap) * (with_overlaps ? 2 : 1) / size[axis]);
  }
  return product;
}

std::optional<Cut> Cut::finer(const Area::Point& size) const {
  std::optional<Cut> best;
  double roomiest = 0;
  for (int axis = 0; axis < 3; axis++) {
    const Line line(*this, axis, size[axis]);
    const double room = static_cast<double>(line.stride) / static_cast<double>(line.overlap + 1);
    if (line.stride <= quantum[axis] || room <= roomiest) continue;
    roomiest = room;
    best = *this;
    int& count = best->counts[axis];
    while (Line(*best, axis, size[axis]).window() >= line.window() && count <= most_tiles) count += 1 + (count / 16);
  }
  if (best && 1.0 * best->counts[0] * best->counts[1] * best->counts[2] > most_tiles) best.reset();
  return best;
}

Cut Cut::fitted(const Area::Point& size, double most_redundancy,
                const std::function<bool(const Area::Point&)>& fits) const {
  Cut cut = *this;
  while (!fits(cut.largest_window(size))) {
    const std::optional<Cut> next = cut.finer(size);
    if (!next || next->redundancy(size) > most_redundancy) break;
    cut = *next;
  }
  return cut;
}

}  // namespace sg::tiles
