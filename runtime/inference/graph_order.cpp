#include "runtime/inference/graph_order.h"

#include <algorithm>
#include <utility>

namespace sg::bp {
namespace {

/// Appends the unseen nodes that `start` leads to, each after its children.
void finish_from(const Adjacency& graph, int start, std::vector<bool>& seen, std::vector<int>& finished) {
  if (seen[start]) return;
  seen[start] = true;
  std::vector path{std::pair{start, graph[start].begin()}};
  while (!path.empty()) {
    auto& [node, next] = path.back();
    if (next == graph[node].end()) {
      finished.push_back(node);
      path.pop_back();
    } else if (const int child = *next++; !seen[child]) {
      seen[child] = true;
      path.emplace_back(child, graph[child].begin());
    }
  }
}

}  // namespace

std::vector<int> parents_first(const Adjacency& graph) {
  std::vector<bool> seen(graph.size());
  std::vector<int> order;
  for (int node = 0; node < std::ssize(graph); node++) finish_from(graph, node, seen, order);
  std::ranges::reverse(order);
  return order;
}

std::vector<int> strong_components(const Adjacency& graph) {
  Adjacency reversed(graph.size());
  for (int node = 0; node < std::ssize(graph); node++)
    for (const int child : graph[node]) reversed[child].insert(node);
  std::vector<bool> seen(graph.size());
  std::vector<int> components(graph.size());
  int count = 0;
  for (const int start : parents_first(graph)) {
    std::vector<int> members;
    finish_from(reversed, start, seen, members);
    for (const int member : members) components[member] = count;
    count += members.empty() ? 0 : 1;
  }
  return components;
}

}  // namespace sg::bp
