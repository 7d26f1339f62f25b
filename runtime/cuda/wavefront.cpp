#include "runtime/cuda/wavefront.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <optional>
#include <vector>

#include "runtime/cuda/device.h"
#include "runtime/support/error.h"

namespace sg::cuda {
namespace {

constexpr Word warp = 32;
constexpr Word most_points = (Word{1} << 31) - 1;
constexpr Word most_flat_threads = Word{1} << 19;

/// More steps carry messages further in a sweep, but each must fill the GPU or its time is all latency.
Word wanted_steps(const Grid& grid) {
  constexpr Word busy_threads = 131072;
  const bool line = grid.count() == std::ranges::max(grid.size);
  return std::min(grid.count(), std::clamp<Word>(grid.count() / busy_threads, line ? 64 : 12, 256));
}

/// The smallest slopes of y and z that put every edge's later end on a later line.
std::array<Word, 3> slopes(const Wavefront& front, std::span<const Offset> offsets) {
  std::array<Word, 3> slope{1, 1, 1};
  for (int axis = 1; axis < 3; axis++)
    for (const Offset& offset : offsets) {
      if (offset[axis] == 0 || (axis == 1 && offset[2] != 0)) continue;
      const auto cut = [&](int along) { return std::clamp(offset[along], -front.reach[along], front.reach[along]); };
      const Word before = (cut(0) + (axis == 2 ? slope[1] * cut(1) : 0)) * (offset[axis] > 0 ? 1 : -1);
      slope[axis] = std::max(slope[axis], -before / std::abs(cut(axis)) + 1);
    }
  return slope;
}

Word modulo(Word value, Word divisor) { return (value % divisor + divisor) % divisor; }

/// Nothing if two cells of one step would share an edge.
std::optional<Wavefront> with_steps(Wavefront front, Word steps, std::span<const Offset> offsets) {
  const std::array<Word, 3> slope = slopes(front, offsets);
  const Offset& size = front.grid.size;
  const auto padded = [&](Word least, Word remainder) { return least + modulo(remainder - least, steps); };
  front.steps = steps;
  front.row_points = padded(size[0] + front.reach[0], slope[1]);
  front.plane_points = padded(front.row_points * (size[1] + front.reach[1]), slope[2]);
  const Word points = size[0] + (size[1] - 1) * front.row_points + (size[2] - 1) * front.plane_points;
  front.threads = round_up(divide_up(points, steps), block_threads);
  for (const Offset& offset : offsets) {
    if (front.points(offset) % steps == 0) return std::nullopt;
    front.margin = std::max(front.margin, round_up(std::abs(front.points(offset)) / steps + 1, warp));
  }
  return front;
}

}  // namespace

Word Wavefront::points(const Offset& offset) const {
  const auto cut = [&](int axis) { return std::clamp(offset[axis], -reach[axis], reach[axis]); };
  return cut(0) + cut(1) * row_points + cut(2) * plane_points;
}

Word Wavefront::index(Word brick) const {
  if (flat) return brick;
  const Offset at = grid.position(brick);
  const Word point = at[0] + at[1] * row_points + at[2] * plane_points;
  return point % steps * pitch() + point / steps;
}

Word Wavefront::to_parent(Word step, const Offset& offset) const {
  const Word point = step - points(offset);
  const Word its_step = modulo(point, steps);
  return (its_step - step) * pitch() + (point - its_step) / steps;
}

std::array<Word, Layout::Fields> Wavefront::record() const {
  return {grid.size[0], grid.size[1],       grid.size[2],     row_points, plane_points,
          steps,        flat ? threads : 1, flat ? 1 : steps, pitch()};
}

Wavefront make_wavefront(const Grid& grid, std::span<const Offset> offsets) {
  const auto require_fit = [&](Word points) {
    if (points > most_points)
      throw Error(
          fmt::format("a plane of {} bricks is too large for the GPU, where the limit is about 2e9", grid.count()));
  };
  require_fit(grid.count() + most_flat_threads);
  Wavefront front{.grid = grid, .flat = offsets.empty()};
  if (front.flat) {
    front.row_points = grid.size[0];
    front.plane_points = front.row_points * grid.size[1];
    front.steps = divide_up(grid.count(), most_flat_threads);
    front.threads = round_up(divide_up(grid.count(), front.steps), block_threads);
    return front;
  }
  for (const Offset& offset : offsets)
    for (int axis = 0; axis < 3; axis++)
      front.reach[axis] = std::max(front.reach[axis], std::min(std::abs(offset[axis]), grid.size[axis]));
  // Of the step counts near the wanted one, the one that pads the least.
  std::optional<Wavefront> best;
  const Word wanted = wanted_steps(grid);
  for (Word steps = wanted; !best || steps <= wanted + wanted / 8; steps++)
    if (const auto found = with_steps(front, steps, offsets); found && (!best || found->numbers() < best->numbers()))
      best = found;
  require_fit(std::max(best->numbers(), best->plane_points));
  return *best;
}

}  // namespace sg::cuda
