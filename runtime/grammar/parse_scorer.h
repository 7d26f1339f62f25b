#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runtime/grammar/grid.h"
#include "runtime/support/parallel.h"

namespace sg {

/// An object that belief propagation proposes, and what a scorer makes of it.
struct Proposal {
  struct Pose {
    Brick brick;
    float probability = 0;
  };
  std::vector<Pose> poses;
  int parent = -1;  ///< An index among the proposals.
  std::array<double, 3> position{};

  std::optional<double> score;  ///< With it, the scorer puts the best pose first, and may move the position.
  bool duplicate = false;       ///< Of a better one. The children of a duplicate are duplicates too.
};

/// Scores the parses of one image as wholes, where the product of their bricks' ratios would count pixels twice.
class ParseScorer {
 public:
  virtual ~ParseScorer() = default;
  virtual void judge(const Model& model, std::span<const Grid> grids, std::span<Proposal> proposals, bool with_parts,
                     const ParallelFor& parallel_for) const = 0;
};

}  // namespace sg
