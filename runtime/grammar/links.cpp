#include "runtime/grammar/links.h"

#include <algorithm>

namespace sg {
// The reverse of the order in which a depth-first search leaves them. Chains can be long, so it keeps its own stack.
std::vector<int> parents_first(const Links& links) {
  std::vector<int> order;
  std::vector<bool> seen(links.size());
  std::vector<std::pair<int, std::size_t>> path;
  for (int start = 0; start < static_cast<int>(links.size()); start++) {
    if (!seen[start]) path.emplace_back(start, 0);
    seen[start] = true;
    while (!path.empty()) {
      auto& [node, followed] = path.back();
      if (followed == links[node].size()) {
        order.push_back(node);
        path.pop_back();
      } else if (const int next = links[node][followed++]; !seen[next]) {
        seen[next] = true;
        path.emplace_back(next, 0);
      }
    }
  }
  std::ranges::reverse(order);
  return order;
}

std::vector<int> cycle_groups(const Links& links) {
  Links backwards(links.size());
  for (int node = 0; node < static_cast<int>(links.size()); node++)
    for (const int next : links[node]) backwards[next].push_back(node);
  std::vector<int> groups(links.size(), -1);
  for (int count = 0; const int start : parents_first(links)) {
    if (groups[start] >= 0) continue;
    const int group = count++;
    for (std::vector<int> open{start}; !open.empty();) {
      const int node = open.back();
      open.pop_back();
      if (groups[node] >= 0) continue;
      groups[node] = group;
      open.insert(open.end(), backwards[node].begin(), backwards[node].end());
    }
  }
  return groups;
}

std::vector<int> recursion_groups(const Grammar& grammar) {
  Links links;
  for (const Symbol& symbol : grammar.symbols) {
    std::vector<int>& children = links.emplace_back();
    for (const Rule& rule : symbol.rules)
      for (const Child& child : rule.children) children.push_back(child.symbol);
  }
  return cycle_groups(links);
}

}  // namespace sg
