#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runtime/graph/graph.h"

/// Slow, plain inference on explicit graphs, to test the compiler against. Evidence is sg::node_evidence's.
namespace sg::oracle {

struct Answer {
  bool possible = true;           ///< If no scene explains the evidence, the rest is empty.
  std::vector<double> marginals;  ///< By node.
  double log_evidence = 0;
};

/// The most bricks that `enumerate` takes in one connected component.
constexpr int max_enumerated_bricks = 12;

/// The exact posterior of the generative process, cyclic grammars included. Throws Error for a larger component.
Answer enumerate(const Graph& graph, std::span<const float> evidence);

/// Belief propagation to a fixed point, or nothing if it does not settle. The first messages are made from a guess of
/// each node's marginal; with no guess they say that everything is off.
std::optional<Answer> propagate(const Graph& graph, std::span<const float> evidence,
                                std::span<const double> guess = {});

/// The fixed point that several different starts all reach, or nothing.
std::optional<Answer> only_fixed_point(const Graph& graph, std::span<const float> evidence);

/// The largest difference of two marginals; infinite for a NaN, or if only one answer is possible.
double distance(const Answer& a, const Answer& b);

}  // namespace sg::oracle
