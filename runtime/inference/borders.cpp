#include "runtime/inference/borders.h"

#include <cstdlib>
#include <map>

#include "runtime/inference/cell_records.h"

namespace sg::bp {
namespace {

using cell::Crossing;

Offset negated(const Offset& offset) { return {-offset[0], -offset[1], -offset[2]}; }

Offset within_reach(const Offset& offset, const Tiling& tiling) {
  Offset cut{};
  for (int axis = 0; axis < 3; axis++) cut[axis] = std::clamp(offset[axis], -tiling.reach[axis], tiling.reach[axis]);
  return cut;
}

/// Calls visit(parent's cell, tiles from there to the child's) wherever the offset leaves a tile.
template <class Visit>
void for_each_crossing(const Offset& offset, const Offset& tile, Visit&& visit) {
  const auto shift = [&](int axis, int at) {
    const int to = at + offset[axis];
    return to >= 0 ? to / tile[axis] : (to + 1) / tile[axis] - 1;
  };
  for (int z = 0; z < tile[2]; z++)
    for (int y = 0; y < tile[1]; y++) {
      const bool whole_row = shift(1, y) != 0 || shift(2, z) != 0;
      const int first = whole_row || offset[0] < 0 ? 0 : std::max(0, tile[0] - offset[0]);
      const int end = whole_row || offset[0] >= 0 ? tile[0] : std::min(tile[0], -offset[0]);
      for (int x = first; x < end; x++) visit(Offset{x, y, z}, Offset{shift(0, x), shift(1, y), shift(2, z)});
    }
}

}  // namespace

Borders::Borders(const Schedule& schedule, const Schedule::Group& group, const Tiling& tiling, Numbers numbers,
                 Arena& arena)
    : numbers_(numbers), box_stride_(tiling.blocks * vector_bytes(numbers)) {
  struct Found {
    Word parent_end;
    Word child_end;
    Offset shift;
    bool ahead;
  };
  const auto cell_index = [pitch = tiling.pitch()](const Offset& at) {
    return at[0] + at[1] * pitch[1] + at[2] * pitch[2];
  };
  std::vector<Found> found;
  for (int vector = 0; vector < group.ahead + group.behind; vector++) {
    const Offset offset = within_reach(schedule.edges[group.edges[vector]].offset, tiling);
    for_each_crossing(offset, tiling.tile, [&](const Offset& at, const Offset& shift) {
      const Offset halo{at[0] - shift[0] * tiling.tile[0], at[1] - shift[1] * tiling.tile[1],
                        at[2] - shift[2] * tiling.tile[2]};
      const auto end = [&](const Offset& cell) {
        return (cell_index(cell) * group.cell_vectors + vector) * vector_bytes(numbers);
      };
      found.push_back({end(at), end(halo), shift, vector < group.ahead});
    });
  }
  // In memory order, the ends of one cell are fetched together.
  std::ranges::sort(found, {}, &Found::parent_end);

  const Grid tiles{.size = tiling.tiles};
  std::map<Offset, Word> directions;
  for (Word index = 0; const auto& [parent_end, child_end, shift, ahead] : found) {
    const auto add = [&](bool early, Word at, const Offset& towards, double neutral) {
      const Word from = index * box_stride_ + tiles.index(towards) * number_bytes(numbers);
      const Word direction = directions.try_emplace(towards, directions.size()).first->second;
      std::vector<Word>& ends = ends_[early ? 0 : 1];
      ends.insert(ends.end(), {at, from, direction, encode(numbers, neutral)});
    };
    add(ahead, parent_end, shift, 1);
    add(!ahead, child_end, negated(shift), 0);
    index++;
  }
  for (std::byte*& mail : mail_) mail = arena.allocate(std::ssize(found) * box_stride_);

  directions_ = std::ssize(directions);
  neighbours_.resize(tiling.blocks * directions_);
  for (const auto& [towards, direction] : directions)
    for (Word tile = 0; tile < tiles.count(); tile++) {
      const Offset at = tiles.position(tile);
      if (tiles.contains({at[0] + towards[0], at[1] + towards[1], at[2] + towards[2]}))
        neighbours_[tile / lanes * directions_ + direction] |= Word{1} << (tile % lanes);
    }
}

void Borders::reset(Word block, std::byte* cells) const {
  for (int side = 0; side < 2; side++)
    for (Word index = 0; index * Crossing::Fields < std::ssize(ends_[side]); index++) {
      const Word* end = &ends_[side][index * Crossing::Fields];
      fill(numbers_, cells + end[Crossing::At], lanes, end[Crossing::Neutral]);
      fill(numbers_, mail_[1 - side] + index * box_stride_ + block * vector_bytes(numbers_), lanes,
           end[Crossing::Neutral]);
    }
}

void Borders::describe(Word block, bool forward, std::span<Word> task) const {
  using cell::Task;
  const int side = forward ? 0 : 1;
  task[Task::Crossings] = address_of(ends_[side].data());
  task[Task::CrossingCount] = std::ssize(ends_[side]) / Crossing::Fields;
  task[Task::Neighbours] = address_of(neighbours_.data() + block * directions_);
  task[Task::Outbox] = address_of(mail_[side]) + block * vector_bytes(numbers_);
  task[Task::Inbox] = address_of(mail_[1 - side]) + block * vector_bytes(numbers_);
  task[Task::BoxStride] = box_stride_;
}

Word Borders::crossings(const Schedule::Edge& edge, const Tiling& tiling) {
  Word staying = 1;
  for (int axis = 0; axis < 3; axis++) staying *= std::max(0, tiling.tile[axis] - std::abs(edge.offset[axis]));
  return tiling.block_cells() - staying;
}

Word Borders::bytes_per_crossing(const Tiling& tiling, Numbers numbers) {
  return 2 * (tiling.blocks * vector_bytes(numbers) + Crossing::Fields * Word{sizeof(Word)});
}

}  // namespace sg::bp
