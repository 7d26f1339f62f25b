#pragma once

#include <span>
#include <vector>

namespace sg::turing {

/// Gradient-boosted trees for a yes or a no.
class BoostedTrees {
 public:
  struct Example {
    std::vector<float> features;  ///< The first is a guess at the log odds, which the trees correct.
    bool yes = false;
  };

  BoostedTrees() = default;
  /// Keeps as many trees as serve the held-out examples best.
  BoostedTrees(std::span<const Example> training, std::span<const Example> held_out);

  [[nodiscard]] double log_odds(std::span<const float> features) const;

  /// A full binary tree: the children of node i are 2i + 1 and 2i + 2.
  struct Node {
    int feature = -1;  ///< -1 for a leaf.
    float threshold = 0;
    double value = 0;
  };
  using Tree = std::vector<Node>;

 private:
  std::vector<Tree> trees_;
};

}  // namespace sg::turing
