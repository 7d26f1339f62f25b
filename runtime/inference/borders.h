#pragma once

#include <array>
#include <span>
#include <vector>

#include "runtime/inference/arena.h"
#include "runtime/inference/schedule.h"
#include "runtime/inference/tiling.h"

namespace sg::bp {

/// The edges that cross from one tile to another. Each end keeps its own copy of the message, and the copies meet
/// through two mailboxes. A round posts to one and reads what the last round posted to the other, so a block can sweep
/// there and back while it is in the cache.
class Borders {
 public:
  Borders(const Schedule& schedule, const Schedule::Group& group, const Tiling& tiling, Numbers numbers, Arena& arena);

  /// Posts λ = 1 and π = 0 from one block, for round 0.
  void reset(Word block) const;

  /// Fills the border fields of a cell::Task.
  void describe(Word block, Word round, bool forward, std::span<Word> task) const;

  /// How many times an edge crosses a tile's border, and the bytes that each crossing takes.
  static Word crossings(const Schedule::Edge& edge, const Tiling& tiling);
  static Word bytes_per_crossing(const Tiling& tiling, Numbers numbers);

 private:
  Numbers numbers_;
  Word box_stride_;
  Word count_ = 0;
  std::vector<Word> ends_;            ///< cell::Crossing; the ends that forward sweeps write, then their other ends.
  std::array<std::byte*, 2> mail_{};  ///< What the ends have posted: [end][tile].
  std::vector<Word> neighbours_;      ///< [block][direction]
  Word directions_ = 0;
};

}  // namespace sg::bp
