#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>

#include "tests/oracle/oracle.h"
#include "tests/oracle/real.h"
#include "tests/oracle/shape.h"

namespace sg::oracle {
namespace {

using BrickSet = unsigned;  ///< Bit i is a component's node i.
using Distribution = std::map<BrickSet, Real>;

/// The union of two independent random sets.
Distribution unite(const Distribution& a, const Distribution& b) {
  Distribution both;
  for (const auto& [one, p] : a) {
    for (const auto& [other, q] : b)
      if (!(p * q).is_zero()) both[one | other] += p * q;
  }
  return both;
}

Distribution fill_slots(Distribution chosen, const std::vector<Graph::Slot>& slots, const std::vector<int>& component) {
  for (const Graph::Slot& slot : slots) {
    Distribution choice{{0, slot.absent}};
    for (const Graph::Edge& edge : slot.edges)
      choice[1U << (std::ranges::find(component, edge.child) - component.begin())] += edge.weight;
    chosen = unite(chosen, choice);
  }
  return chosen;
}

/// The bricks that a node turns on.
Distribution offspring(const Graph::Node& node, const std::vector<int>& component) {
  Distribution by_rule;
  if (node.rules.empty()) by_rule[0] = 1;
  for (const Graph::Rule& rule : node.rules)
    for (const auto& [set, p] : fill_slots({{0, rule.probability}}, rule.slots, component)) by_rule[set] += p;
  return fill_slots(by_rule, node.shared, component);
}

/// Follows the generative process down every path: draw the roots, then expand one waiting brick at a time.
Distribution scenes(const Graph& graph, const std::vector<int>& component) {
  Distribution roots{{0, 1}};
  std::vector<Distribution> expansions;
  for (const int node : component) {
    const double root = graph.nodes[node].root;
    roots = unite(roots, {{0, 1 - root}, {1U << expansions.size(), root}});
    expansions.push_back(offspring(graph.nodes[node], component));
  }
  Distribution finished;
  // Keyed by the bricks expanded so far. That set only grows, so an entry is complete by the time it comes first.
  std::map<BrickSet, Distribution> unfinished{{0, roots}};
  while (!unfinished.empty()) {
    const auto state = unfinished.extract(unfinished.begin());
    const BrickSet expanded = state.key();
    for (const auto& [on, p] : state.mapped()) {
      if (on == expanded) {
        finished[on] += p;
        continue;
      }
      const int next = std::countr_zero(on & ~expanded);
      Distribution& after = unfinished[expanded | 1U << next];
      for (const auto& [set, q] : expansions[next]) after[on | set] += p * q;
    }
  }
  return finished;
}

}  // namespace

Answer enumerate(const Graph& graph, std::span<const float> evidence) {
  Answer answer{.marginals = std::vector<double>(graph.nodes.size())};
  for (const std::vector<int>& component : components(graph)) {
    if (component.size() > max_enumerated_bricks)
      throw Error(fmt::format("{} connected bricks are too many to enumerate", component.size()));
    Real total;
    std::vector<Real> with_brick(component.size());
    for (auto [on, weight] : scenes(graph, component)) {
      for (std::size_t i = 0; i < component.size(); i++) {
        const Odds likelihood = Odds::of_evidence(evidence[component[i]]);
        weight = weight * ((on >> i & 1) != 0 ? likelihood.on : likelihood.off);
      }
      total += weight;
      for (std::size_t i = 0; i < component.size(); i++)
        if ((on >> i & 1) != 0) with_brick[i] += weight;
    }
    if (total.is_zero()) return {.possible = false};
    answer.log_evidence += total.log();
    for (std::size_t i = 0; i < component.size(); i++) answer.marginals[component[i]] = (with_brick[i] / total).value();
  }
  return answer;
}

}  // namespace sg::oracle
