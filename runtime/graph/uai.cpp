#include "runtime/graph/uai.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <ostream>
#include <string>

namespace sg {
namespace {

/// A Markov network's text, gathered in the three sections of the format.
class Network {
 public:
  int add_variable(int states) {
    states_.push_back(states);
    return static_cast<int>(states_.size()) - 1;
  }
  [[nodiscard]] int states(int variable) const { return states_[variable]; }

  /// The last variable of the scope varies fastest in the table.
  template <typename Number>
  void add_factor(std::initializer_list<int> scope, const std::vector<Number>& table) {
    fmt::format_to(std::back_inserter(scopes_), "{} {}\n", scope.size(), fmt::join(scope, " "));
    fmt::format_to(std::back_inserter(tables_), "\n{}\n{}\n", table.size(), fmt::join(table, " "));
    factors_++;
  }

  UaiSummary write(std::ostream& out) const {
    out << fmt::format("MARKOV\n{}\n{}\n{}\n", states_.size(), fmt::join(states_, " "), factors_) << scopes_ << tables_;
    return {.variables = static_cast<int>(states_.size()), .factors = factors_};
  }

 private:
  std::vector<int> states_;
  int factors_ = 0;
  std::string scopes_;
  std::string tables_;
};

/// One state of one variable.
struct Event {
  int variable = 0;
  int state = 0;
};

// A slot is a chain with a variable for each edge. One variable for the whole slot would put all its poses into the
// table of every child's OR.
enum EdgeState : std::uint8_t { Unused, Used, LaterUsed };

/// Adds a variable with these weights when `cause` holds, which is otherwise in state 0.
int add_choice(Network& network, const Event& cause, const std::vector<double>& weights) {
  const int choice = network.add_variable(static_cast<int>(weights.size()));
  std::vector<double> table(network.states(cause.variable) * weights.size());
  for (int state = 0; state < network.states(cause.variable); state++) {
    const auto row = table.begin() + state * std::ssize(weights);
    if (state == cause.state) {
      std::ranges::copy(weights, row);
    } else {
      *row = 1;
    }
  }
  network.add_factor({cause.variable, choice}, table);
  return choice;
}

void add_slot(Network& network, Event cause, const Graph::Slot& slot, std::vector<std::vector<int>>& edges_into) {
  for (const Graph::Edge& edge : slot.edges) {
    std::vector<double> weights{&edge == &slot.edges.front() ? slot.absent : 0, edge.weight};
    if (&edge != &slot.edges.back()) weights.push_back(1);
    cause = {add_choice(network, cause, weights), LaterUsed};
    edges_into[edge.child].push_back(cause.variable);
  }
}

void add_expansion(Network& network, int brick, const Graph::Node& node, std::vector<std::vector<int>>& edges_into) {
  const Event on{brick, 1};
  for (const Graph::Slot& slot : node.shared) add_slot(network, on, slot, edges_into);
  if (std::ranges::all_of(node.rules, [](const Graph::Rule& rule) { return rule.slots.empty(); })) return;
  std::vector<double> weights{0};
  for (const Graph::Rule& rule : node.rules) weights.push_back(rule.probability);
  Event picked{add_choice(network, on, weights), 0};
  for (const Graph::Rule& rule : node.rules) {
    picked.state++;
    for (const Graph::Slot& slot : rule.slots) add_slot(network, picked, slot, edges_into);
  }
}

/// A chain of two-input ORs that starts from the brick's own rooting and ends in the brick.
void add_causes(Network& network, int brick, double root, const std::vector<int>& edges) {
  int so_far = edges.empty() ? brick : network.add_variable(2);
  network.add_factor<double>({so_far}, {1 - root, root});
  for (const int edge : edges) {
    const int next = edge == edges.back() ? brick : network.add_variable(2);
    std::vector<int> table;
    for (const bool before : {false, true}) {
      for (int state = 0; state < network.states(edge); state++) {
        const int on = before || state == Used ? 1 : 0;
        table.insert(table.end(), {1 - on, on});
      }
    }
    network.add_factor({so_far, edge, next}, table);
    so_far = next;
  }
}

/// Returns the log of the number by which the table was divided.
double add_evidence(Network& network, int brick, float log_ratio) {
  const long double smaller = std::exp(-std::abs(static_cast<long double>(log_ratio)));
  network.add_factor<long double>({brick}, {log_ratio > 0 ? smaller : 1, log_ratio > 0 ? 1 : smaller});
  return log_ratio > 0 && std::isfinite(log_ratio) ? log_ratio : 0;
}

}  // namespace

UaiSummary write_uai(std::ostream& out, const Graph& graph, std::span<const float> evidence) {
  const int bricks = static_cast<int>(graph.nodes.size());
  if (!evidence.empty() && std::ssize(evidence) != bricks)
    throw Error(fmt::format("evidence has {} values for {} bricks", evidence.size(), bricks));
  Network network;
  for (int brick = 0; brick < bricks; brick++) network.add_variable(2);
  std::vector<std::vector<int>> edges_into(bricks);
  for (int brick = 0; brick < bricks; brick++) add_expansion(network, brick, graph.nodes[brick], edges_into);
  double log_scale = 0;
  for (int brick = 0; brick < bricks; brick++) {
    add_causes(network, brick, graph.nodes[brick].root, edges_into[brick]);
    if (!evidence.empty() && std::abs(evidence[brick]) > 0) log_scale += add_evidence(network, brick, evidence[brick]);
  }
  UaiSummary summary = network.write(out);
  summary.log_scale = log_scale;
  return summary;
}

}  // namespace sg
