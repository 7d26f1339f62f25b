#include <algorithm>
#include <functional>
#include <utility>

#include "tests/oracle/oracle.h"
#include "tests/oracle/real.h"
#include "tests/oracle/shape.h"

namespace sg::oracle {
namespace {

constexpr int undamped_sweeps = 60;
constexpr int max_sweeps = 250;
constexpr double settled = 1e-9;  ///< The largest relative change of any message.

/// Combines `start` with all the terms, and replaces each term by the same without it.
Odds leave_one_out(Odds start, std::vector<Odds>& terms, const Odds& identity, const auto& combine) {
  std::vector<Odds> after(terms.size() + 1, identity);
  for (std::size_t i = terms.size(); i-- > 1;) after[i] = combine(terms[i], after[i + 1]);
  for (std::size_t i = 0; i < terms.size(); i++)
    start = combine(start, std::exchange(terms[i], combine(start, after[i + 1])));
  return start;
}

/// What one slot hears from below.
struct SlotSum {
  int first_edge = 0;
  std::vector<Odds> without_edge;  ///< S'
};

/// What the slots of one rule, or the shared ones, hear from below.
struct SlotProduct {
  std::vector<SlotSum> slots;
  std::vector<Odds> without_slot;  ///< w
  Odds whole;                      ///< W
};

class Propagation {
 public:
  Propagation(const Graph& graph, std::span<const float> evidence, std::span<const double> guess)
      : graph_(graph), edges_into_(graph.nodes.size()), beliefs_(graph.nodes.size()) {
    for (const float nats : evidence) likelihoods_.push_back(Odds::of_evidence(nats));
    const std::vector<bool> live = reachable();
    for (int node = 0; node < std::ssize(graph.nodes); node++) {
      first_edge_.push_back(static_cast<int>(pi_.size()));
      for (const int child : children(graph.nodes[node])) {
        edges_into_[child].push_back(static_cast<int>(pi_.size()));
        // A message of exactly 0 is a proof that the edge is unused, so only unreachable bricks start with one.
        const double both = guess.empty() ? 0 : guess[node] * guess[child];
        pi_.push_back({live[node] ? both + 1e-30 : 0, 1});
        lambda_.push_back({1 + 1000 * both, 1});
      }
    }
  }

  std::optional<Answer> run() {
    const int count = static_cast<int>(graph_.nodes.size());
    // On a forest the messages are final once they have crossed it, and damping would only slow them.
    const bool forest = is_forest(graph_);
    for (int sweep = 0; sweep < max_sweeps + (forest ? count : 0); sweep++) {
      damped_ = !forest && sweep >= undamped_sweeps;
      moved_ = false;
      for (int i = 0; i < count; i++) {
        const int node = sweep % 2 == 0 ? count - 1 - i : i;
        update(node);
        if (beliefs_[node].total().is_zero()) return Answer{.possible = false};
      }
      if (!moved_) return read_out();
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] std::vector<bool> reachable() const {
    std::vector<bool> live(graph_.nodes.size());
    std::vector<int> waiting;
    for (int node = 0; node < std::ssize(live); node++)
      if (graph_.nodes[node].root > 0) waiting.push_back(node);
    while (!waiting.empty()) {
      const int node = waiting.back();
      waiting.pop_back();
      if (live[node] || likelihoods_[node].on.is_zero()) continue;
      live[node] = true;
      for (const int child : children(graph_.nodes[node])) waiting.push_back(child);
    }
    return live;
  }

  void send(Odds& message, const Odds& fresh) {
    if (fresh.on.is_zero() || fresh.off.is_zero()) {
      const Odds exact{fresh.on.is_zero() ? 0.0 : 1.0, fresh.off.is_zero() ? 0.0 : 1.0};
      moved_ = moved_ || exact.on.is_zero() != message.on.is_zero() || exact.off.is_zero() != message.off.is_zero();
      message = exact;
      return;
    }
    const Real odds = fresh.on / fresh.off;
    moved_ = moved_ || !(std::abs((message.on / odds).value() - 1) < settled);
    message = {damped_ ? (odds * message.on).sqrt() : odds, 1};
  }

  SlotProduct hear(const std::vector<Graph::Slot>& slots, const Odds& factor, int& edge) const {
    SlotProduct product;
    for (const Graph::Slot& slot : slots) {
      SlotSum& sum = product.slots.emplace_back(SlotSum{.first_edge = edge});
      sum.without_edge.reserve(slot.edges.size());
      for (const Graph::Edge& each : slot.edges) sum.without_edge.push_back(Odds{each.weight} * lambda_[edge++]);
      product.without_slot.push_back(leave_one_out({slot.absent}, sum.without_edge, {0}, std::plus{}));
    }
    product.whole = leave_one_out(factor, product.without_slot, {1}, std::multiplies{});
    return product;
  }

  /// π = A w g / (1 + A (W' + w S')), written as g / (rivals / w + S') with rivals = 1/A + W'. No message appears
  /// twice in that form, so an infinite one does not give 0/0.
  void send_down(const std::vector<Graph::Slot>& slots, const SlotProduct& product, const Odds& rivals) {
    for (std::size_t i = 0; i < slots.size(); i++) {
      const Odds against = rivals * product.without_slot[i].inverse();
      const SlotSum& sum = product.slots[i];
      for (std::size_t e = 0; e < slots[i].edges.size(); e++)
        send(pi_[sum.first_edge + e], Odds{slots[i].edges[e].weight} * (against + sum.without_edge[e]).inverse());
    }
  }

  void update(int index) {
    const Graph::Node& node = graph_.nodes[index];
    std::vector<Odds> other_causes;  // D'
    other_causes.reserve(edges_into_[index].size());
    for (const int edge : edges_into_[index]) other_causes.push_back(pi_[edge]);
    const Odds above = leave_one_out({node.root, 1 - node.root}, other_causes, {0}, std::bit_or{});

    int edge = first_edge_[index];
    const SlotProduct shared = hear(node.shared, {1}, edge);
    std::vector<SlotProduct> rules;
    std::vector<Odds> other_rules;  // W'
    for (const Graph::Rule& rule : node.rules)
      other_rules.push_back(rules.emplace_back(hear(rule.slots, {rule.probability}, edge)).whole);
    const Odds any_rule = rules.empty() ? Odds{1} : leave_one_out({0}, other_rules, {0}, std::plus{});
    const Odds below = likelihoods_[index] * shared.whole * any_rule;
    beliefs_[index] = above * below;

    for (std::size_t i = 0; i < other_causes.size(); i++)
      send(lambda_[edges_into_[index][i]], {below.on * other_causes[i].total(), (other_causes[i] * below).total()});
    const Odds own = above * likelihoods_[index];  // A
    send_down(node.shared, shared, (own * any_rule).inverse());
    for (std::size_t r = 0; r < rules.size(); r++)
      send_down(node.rules[r].slots, rules[r], (own * shared.whole).inverse() + other_rules[r]);
  }

  /// The Bethe log evidence: every brick's normaliser over every edge's.
  [[nodiscard]] Answer read_out() const {
    Answer answer;
    Real evidence = 1;
    for (const Odds& belief : beliefs_) {
      answer.marginals.push_back((belief.on / belief.total()).value());
      evidence = evidence * belief.total();
    }
    for (std::size_t edge = 0; edge < pi_.size(); edge++) evidence = evidence / (pi_[edge] * lambda_[edge]).total();
    answer.log_evidence = evidence.log();
    return answer;
  }

  const Graph& graph_;
  std::vector<int> first_edge_;  ///< A node's edges are numbered in the order of children().
  std::vector<std::vector<int>> edges_into_;
  std::vector<Odds> likelihoods_;
  std::vector<Odds> beliefs_;
  std::vector<Odds> pi_;
  std::vector<Odds> lambda_;
  bool damped_ = false;
  bool moved_ = false;
};

}  // namespace

std::optional<Answer> propagate(const Graph& graph, std::span<const float> evidence, std::span<const double> guess) {
  return Propagation(graph, evidence, guess).run();
}

}  // namespace sg::oracle
