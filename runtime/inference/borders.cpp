#include "runtime/inference/borders.h"

#include <cstdlib>
#include <tuple>

#include "runtime/inference/box.h"
#include "runtime/inference/cell_records.h"

namespace sg::bp {
namespace {

using cell::End;
using cell::EndSpan;
using cell::Route;

constexpr Word word_bytes = sizeof(Word);

struct Crossing {
  int vector;
  bool ahead;
  Offset parent;     ///< Its cell.
  Offset shift;      ///< From the parent's tile to the child's.
  int parent_index;  ///< Of each end's cell, in its own tile.
  int child_index;
  [[nodiscard]] int cell(bool early) const { return ahead == early ? parent_index : child_index; }
};

void find_crossings(Crossing crossing, const Offset& any_offset, const Tiling& tiling, std::vector<Crossing>& found) {
  const Offset& tile = tiling.tile;
  const Grid cells{.size = tile};
  Offset offset{};
  for (int axis = 0; axis < 3; axis++)
    offset[axis] = std::clamp(any_offset[axis], -tiling.reach[axis], tiling.reach[axis]);
  Offset child{};
  const auto move_to = [&](int axis, int at) {
    crossing.parent[axis] = at;
    crossing.shift[axis] = divide_down(at + offset[axis], tile[axis]);
    child[axis] = at + offset[axis] - crossing.shift[axis] * tile[axis];
  };
  for (int z = 0; z < tile[2]; z++)
    for (int y = 0; y < tile[1]; y++) {
      move_to(2, z);
      move_to(1, y);
      const bool whole_row = crossing.shift[1] != 0 || crossing.shift[2] != 0;
      const int first = whole_row || offset[0] < 0 ? 0 : std::max(0, tile[0] - offset[0]);
      const int end = whole_row || offset[0] >= 0 ? tile[0] : std::min(tile[0], -offset[0]);
      for (int x = first; x < end; x++) {
        move_to(0, x);
        crossing.parent_index = static_cast<int>(cells.index(crossing.parent));
        crossing.child_index = static_cast<int>(cells.index(child));
        found.push_back(crossing);
      }
    }
}

/// In the order of their slots. Both ends then read those in sequence, as a shifted read of two cache lines needs.
std::vector<Crossing> sorted_crossings(const Schedule& schedule, const Schedule::Group& group, const Tiling& tiling) {
  std::vector<Crossing> found;
  for (int vector = 0; vector < group.ahead + group.behind; vector++)
    find_crossings({vector, vector < group.ahead}, schedule.edges[group.edges[vector]].offset, tiling, found);
  std::ranges::sort(found, {}, [](const Crossing& crossing) {
    const auto [x, y, z] = crossing.shift;
    return std::tuple(crossing.ahead, x, y, z, crossing.parent_index, crossing.vector);
  });
  return found;
}

}  // namespace

Borders::Borders(const Schedule& schedule, const Schedule::Group& group, const Tiling& tiling, Numbers numbers,
                 Arena& arena)
    : tiling_(tiling), numbers_(numbers), spans_((tiling.block_cells() + 1) * EndSpan::Fields) {
  const std::vector<Crossing> crossings = sorted_crossings(schedule, group, tiling);
  count_ = std::ssize(crossings);

  // A counting sort by cell. Each span first marks the end of its cell's part of the list, which then fills backwards.
  const auto span_of = [&](Word cell, bool early) -> Word& {
    return spans_[cell * EndSpan::Fields + (early ? EndSpan::Early : EndSpan::Late)];
  };
  Word total = End::lookahead;
  for (const bool early : {true, false}) {
    for (const Crossing& crossing : crossings) span_of(crossing.cell(early), early)++;
    for (Word cell = 0; cell <= tiling.block_cells(); cell++) span_of(cell, early) = total += span_of(cell, early);
  }
  ends_.resize((total + End::lookahead) * End::Fields);

  const std::array<Word, 3> pitch = tiling.pitch();
  for (const bool early : {true, false})
    for (Word slot = 0; const Crossing& crossing : crossings) {
      const bool parent = crossing.ahead == early;
      const Way way{parent ? crossing.shift : Offset{} - crossing.shift, early, parent};
      if (ways_.empty() || ways_.back() != way) ways_.push_back(way);
      Word cell = 0;  // A child's end lies in its tile's halo, where the parent would be.
      for (int axis = 0; axis < 3; axis++)
        cell += (crossing.parent[axis] - (parent ? 0 : crossing.shift[axis] * tiling.tile[axis])) * pitch[axis];
      Word* end = &ends_[--span_of(crossing.cell(early), early) * End::Fields];
      end[End::At] = (cell * group.cell_vectors + crossing.vector) * vector_bytes(numbers);
      end[End::SlotAndRoute] =
          slot++ * vector_bytes(numbers) * End::routes_bytes + (std::ssize(ways_) - 1) * Route::Fields * word_bytes;
    }
  for (Word& span : spans_) span = address_of(ends_.data() + span * End::Fields);

  for (std::byte*& slots : slots_) slots = arena.allocate(tiling.blocks * count_ * vector_bytes(numbers));
  for (Word block = 0; block < tiling.blocks; block++)
    for (const Way& way : ways_) neighbours_.push_back(tiling.neighbour(block, way.towards));
  routes_.resize(neighbours_.size() * Route::Fields);
}

void Borders::describe(Word block, Word round, std::span<Word> task) {
  Word next = block * std::ssize(ways_);
  task[cell::Task::EndSpans] = address_of(spans_.data());
  task[cell::Task::Routes] = address_of(routes_.data() + next * Route::Fields);
  for (const Way& way : ways_) {
    const Tiling::Neighbour& other = neighbours_[next];
    Word* route = &routes_[next++ * Route::Fields];
    route[Route::Write] = address_of(slots_[(round + (way.early ? 0 : 1)) % 2]) +
                          (way.early ? block : other.block) * count_ * vector_bytes(numbers_);
    route[Route::Read] = route[Route::Write] + other.lane_shift * number_bytes(numbers_);
    route[Route::Present] = round > 0 ? other.lanes : 0;
    route[Route::Neutral] = encode(numbers_, way.parent ? 1 : 0);
  }
}

Word Borders::bytes(const Schedule::Edge& edge, const Tiling& tiling, Numbers numbers) {
  Word staying = 1;
  for (int axis = 0; axis < 3; axis++) staying *= std::max(0, tiling.tile[axis] - std::abs(edge.offset[axis]));
  return (tiling.block_cells() - staying) * 2 * (tiling.blocks * vector_bytes(numbers) + End::Fields * word_bytes);
}

}  // namespace sg::bp
