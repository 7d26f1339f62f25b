#pragma once

#include <span>
#include <vector>

namespace sg {

/// A node's vote for a parent.
struct Vote {
  int child = 0;
  int parent = -1;  ///< -1 is a vote for having none.
  double weight = 0;
};

/// For each node, the index of one of its votes, such that no parent links form a cycle and the total weight is
/// greatest. Every node must have a vote for having no parent.
std::vector<int> heaviest_forest(int nodes, std::span<const Vote> votes);

}  // namespace sg
