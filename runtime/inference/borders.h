#pragma once

#include <array>
#include <span>
#include <vector>

#include "runtime/inference/arena.h"
#include "runtime/inference/schedule.h"
#include "runtime/inference/tiling.h"

namespace sg::bp {

/// The edges that cross from one tile to another. Each end keeps its own copy of the message, and the copies meet
/// through two mailboxes: forward sweeps post to one and backward sweeps to the other, so blocks never wait.
class Borders {
 public:
  Borders(const Schedule& schedule, const Schedule::Group& group, const Tiling& tiling, Numbers numbers, Arena& arena);

  /// Sets one block's ends and mail to λ = 1 and π = 0.
  void reset(Word block, std::byte* cells) const;

  /// Fills the border fields of a cell::Task.
  void describe(Word block, bool forward, std::span<Word> task) const;

  /// How many times an edge crosses a tile's border, and the bytes that each crossing takes.
  static Word crossings(const Schedule::Edge& edge, const Tiling& tiling);
  static Word bytes_per_crossing(const Tiling& tiling, Numbers numbers);

 private:
  Numbers numbers_;
  Word box_stride_;
  std::array<std::vector<Word>, 2> ends_;  ///< cell::Crossing; the ends that forward sweeps write, then the others.
  std::array<std::byte*, 2> mail_{};       ///< What those ends have posted: [crossing][tile].
  std::vector<Word> neighbours_;           ///< [block][direction]
  Word directions_ = 0;
};

}  // namespace sg::bp
