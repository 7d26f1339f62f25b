#include "runtime/scenes/forest.h"

#include <algorithm>
#include <utility>

namespace sg {
namespace {

/// Edmonds' algorithm: every group takes its best vote for a parent outside it, and a cycle becomes one group.
class ForestBuilder {
 public:
  ForestBuilder(int nodes, std::span<const Vote> votes) : nodes_(nodes), votes_(votes), groups_(nodes) {
    groups_.reserve(2 * groups_.size());
    for (int i = 0; i < static_cast<int>(votes.size()); i++) groups_[votes[i].child].push(votes[i].weight, i);
  }

  std::vector<int> build() {
    for (int node = 0; node < nodes_; node++) follow_parents(outermost(node));
    // The vote that enters a group replaces those of the groups between it and the node that cast it.
    std::vector<int> winners(nodes_);
    std::vector<bool> replaced(groups_.size());
    for (int group = static_cast<int>(groups_.size()) - 1; group >= 0; group--) {
      if (replaced[group]) continue;
      const int vote = groups_[group].chosen;
      winners[votes_[vote].child] = vote;
      for (int inner = votes_[vote].child; inner != group; inner = groups_[inner].within) replaced[inner] = true;
    }
    return winners;
  }

 private:
  struct Group {
    std::vector<std::pair<double, int>> heap;  ///< Weights less `shift`, and their votes.
    double shift = 0;
    int chosen = -1;
    int within = -1;
    int shortcut = -1;  ///< Like `within`, but it may skip levels.
    bool settled = false;

    void push(double weight, int vote) {
      heap.emplace_back(weight - shift, vote);
      std::ranges::push_heap(heap);
    }
  };

  int outermost(int group) {
    int top = group;
    while (groups_[top].shortcut >= 0) top = groups_[top].shortcut;
    while (group != top) group = std::exchange(groups_[group].shortcut, top);
    return top;
  }

  /// Returns the group voted for, or -1. The remaining weights become the gain from switching to them.
  int choose(int index) {
    Group& group = groups_[index];
    while (true) {
      std::ranges::pop_heap(group.heap);
      const auto [weight, vote] = group.heap.back();
      group.heap.pop_back();
      const int parent = votes_[vote].parent < 0 ? -1 : outermost(votes_[vote].parent);
      if (parent == index) continue;
      group.chosen = vote;
      group.shift = -weight;
      return parent;
    }
  }

  /// Makes one group of the path's end, from `first` on.
  int contract(int first) {
    const auto index = static_cast<int>(groups_.size());
    Group& cycle = groups_.emplace_back();
    for (int member = -1; member != first; path_.pop_back()) {
      member = path_.back();
      Group& group = groups_[member];
      group.within = group.shortcut = index;
      if (group.heap.size() > cycle.heap.size()) {
        std::swap(group.heap, cycle.heap);
        std::swap(group.shift, cycle.shift);
      }
      for (const auto& [weight, vote] : std::exchange(group.heap, {})) cycle.push(weight + group.shift, vote);
    }
    return index;
  }

  void follow_parents(int group) {
    while (group >= 0 && !groups_[group].settled) {
      if (groups_[group].chosen >= 0) group = contract(group);
      path_.push_back(group);
      group = choose(group);
    }
    for (const int member : path_) groups_[member].settled = true;
    path_.clear();
  }

  int nodes_;
  std::span<const Vote> votes_;
  std::vector<Group> groups_;
  std::vector<int> path_;
};

}  // namespace

std::vector<int> heaviest_forest(int nodes, std::span<const Vote> votes) { return ForestBuilder(nodes, votes).build(); }

}  // namespace sg
