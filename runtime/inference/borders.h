#pragma once

#include <array>
#include <span>
#include <vector>

#include "runtime/inference/arena.h"
#include "runtime/inference/schedule.h"
#include "runtime/inference/tiling.h"

namespace sg::bp {

/// The edges that cross from one tile to another. Each end keeps its own copy of the message, and the two meet through
/// two slots. In a round each end has one slot to itself: it reads what the other end left there, and leaves its own
/// message in its place. Then they change slots. So a block can sweep there and back while it is in the cache.
class Borders {
 public:
  Borders(const Schedule& schedule, const Schedule::Group& group, const Tiling& tiling, Numbers numbers, Arena& arena);

  /// Fills the border fields of a cell::Task. In round 0 every end reads λ = 1 or π = 0.
  void describe(Word block, Word round, std::span<Word> task);

  /// The memory that one edge's crossings take.
  static Word bytes(const Schedule::Edge& edge, const Tiling& tiling, Numbers numbers);

 private:
  /// What a cell::Route stands for.
  struct Way {
    Offset towards;  ///< In tiles, to the other end.
    bool early;
    bool parent;
    bool operator==(const Way&) const = default;
  };

  const Tiling& tiling_;
  Numbers numbers_;
  Word count_ = 0;
  std::vector<Word> spans_;            ///< cell::EndSpan, for each cell and one more.
  std::vector<Word> ends_;             ///< cell::End: the early ones, then the late ones.
  std::array<std::byte*, 2> slots_{};  ///< [block][crossing]
  std::vector<Way> ways_;
  std::vector<Tiling::Neighbour> neighbours_;  ///< [block][way]
  std::vector<Word> routes_;                   ///< [block][way]
};

}  // namespace sg::bp
