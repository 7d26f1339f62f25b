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
  count_ = std::ssize(found);
  ends_.resize((2 * count_ + Crossing::lookahead) * Crossing::Fields);
  for (Word index = 0; const auto& [parent_end, child_end, shift, ahead] : found) {
    const auto add = [&](bool early, Word at, const Offset& towards, double neutral) {
      const Word from = (early ? count_ + index : index) * box_stride_ + tiles.index(towards) * number_bytes(numbers);
      const Word direction = directions.try_emplace(towards, directions.size()).first->second;
      std::ranges::copy(std::array{at, from, direction, encode(numbers, neutral)},
                        &ends_[(early ? index : count_ + index) * Crossing::Fields]);
    };
    add(ahead, parent_end, shift, 1);
    add(!ahead, child_end, negated(shift), 0);
    index++;
  }
  for (std::byte*& mail : mail_) mail = arena.allocate(2 * count_ * box_stride_);

  directions_ = std::ssize(directions);
  neighbours_.resize(tiling.blocks * directions_);
  for (const auto& [towards, direction] : directions)
    for (Word tile = 0; tile < tiles.count(); tile++) {
      const Offset at = tiles.position(tile);
      if (tiles.contains({at[0] + towards[0], at[1] + towards[1], at[2] + towards[2]}))
        neighbours_[tile / lanes * directions_ + direction] |= Word{1} << (tile % lanes);
    }
}

void Borders::reset(Word block) const {
  for (Word end = 0; end < 2 * count_; end++) {
    const Word neutral = ends_[(end + count_) % (2 * count_) * Crossing::Fields + Crossing::Neutral];
    fill(numbers_, mail_[1] + end * box_stride_ + block * vector_bytes(numbers_), lanes, neutral);
  }
}

void Borders::describe(Word block, Word round, bool forward, std::span<Word> task) const {
  using cell::Task;
  const Word first = forward ? 0 : count_;
  task[Task::Arrivals] = address_of(ends_.data());
  task[Task::ArrivalCount] = 2 * count_;
  task[Task::Departures] = address_of(ends_.data() + first * Crossing::Fields);
  task[Task::DepartureCount] = count_;
  task[Task::Neighbours] = address_of(neighbours_.data() + block * directions_);
  task[Task::Outbox] = address_of(mail_[round % 2]) + first * box_stride_ + block * vector_bytes(numbers_);
  task[Task::Inbox] = address_of(mail_[1 - round % 2]) + block * vector_bytes(numbers_);
  task[Task::BoxStride] = box_stride_;
}

Word Borders::crossings(const Schedule::Edge& edge, const Tiling& tiling) {
  Word staying = 1;
  for (int axis = 0; axis < 3; axis++) staying *= std::max(0, tiling.tile[axis] - std::abs(edge.offset[axis]));
  return tiling.block_cells() - staying;
}

Word Borders::bytes_per_crossing(const Tiling& tiling, Numbers numbers) {
  return 2 * (2 * tiling.blocks * vector_bytes(numbers) + Crossing::Fields * Word{sizeof(Word)});
}

}  // namespace sg::bp
