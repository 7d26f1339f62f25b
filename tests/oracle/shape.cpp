#include "tests/oracle/shape.h"

#include <algorithm>
#include <numeric>

namespace sg::oracle {
namespace {

/// Parents before children. Nodes on or below a cycle are left out.
std::vector<int> topological_order(const Graph& graph) {
  std::vector<int> waiting(graph.nodes.size());
  for (const Graph::Node& node : graph.nodes)
    for (const int child : children(node)) waiting[child]++;
  std::vector<int> order;
  for (int node = 0; node < std::ssize(waiting); node++)
    if (waiting[node] == 0) order.push_back(node);
  for (std::size_t next = 0; next < order.size(); next++) {
    for (const int child : children(graph.nodes[order[next]]))
      if (--waiting[child] == 0) order.push_back(child);
  }
  return order;
}

}  // namespace

std::vector<int> children(const Graph::Node& node) {
  std::vector<int> found;
  const auto add = [&](const std::vector<Graph::Slot>& slots) {
    for (const Graph::Slot& slot : slots)
      for (const Graph::Edge& edge : slot.edges) found.push_back(edge.child);
  };
  add(node.shared);
  for (const Graph::Rule& rule : node.rules) add(rule.slots);
  return found;
}

std::vector<std::vector<int>> components(const Graph& graph) {
  const int count = static_cast<int>(graph.nodes.size());
  std::vector<int> leader(count);
  std::iota(leader.begin(), leader.end(), 0);
  const auto find = [&](int node) {
    while (leader[node] != node) node = leader[node] = leader[leader[node]];
    return node;
  };
  for (int node = 0; node < count; node++)
    for (const int child : children(graph.nodes[node])) leader[find(child)] = find(node);

  std::vector<int> order = topological_order(graph);
  std::vector<bool> ordered(count);
  for (const int node : order) ordered[node] = true;
  for (int node = 0; node < count; node++)
    if (!ordered[node]) order.push_back(node);

  std::vector<std::vector<int>> found(count);
  for (const int node : order) found[find(node)].push_back(node);
  std::erase(found, std::vector<int>{});
  return found;
}

int largest_component(const Graph& graph) {
  std::size_t largest = 0;
  for (const std::vector<int>& component : components(graph)) largest = std::max(largest, component.size());
  return static_cast<int>(largest);
}

bool is_forest(const Graph& graph) {
  std::size_t edges = 0;
  for (const Graph::Node& node : graph.nodes) edges += children(node).size();
  return edges + components(graph).size() == graph.nodes.size();
}

bool is_acyclic(const Graph& graph) { return topological_order(graph).size() == graph.nodes.size(); }

bool routes_meet(const Graph& graph) {
  std::vector<int> reached_from(graph.nodes.size(), -1);
  for (int start = 0; start < std::ssize(graph.nodes); start++) {
    for (std::vector<int> waiting{start}; !waiting.empty();) {
      const int node = waiting.back();
      waiting.pop_back();
      if (reached_from[node] == start) return true;
      reached_from[node] = start;
      for (const int child : children(graph.nodes[node])) waiting.push_back(child);
    }
  }
  return false;
}

}  // namespace sg::oracle
