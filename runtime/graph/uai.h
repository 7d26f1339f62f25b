#pragma once

#include <iosfwd>
#include <span>

#include "runtime/graph/graph.h"

namespace sg {

struct UaiSummary {
  int variables = 0;
  int factors = 0;
  /// Each evidence table is scaled to a largest entry of 1: log evidence = log(partition function) + log_scale.
  double log_scale = 0;
};

/// Writes the factor graph in the UAI MARKOV format. Variable i is graph.nodes[i], with 1 for on; the variables for
/// rules, edges and ORs follow. `evidence` is node_evidence's result, or empty. The text grows with the edges alone.
///
/// If a brick can be its own ancestor, the factors also admit a ring of bricks that turn each other on with no root,
/// which the grammar never draws. Belief propagation shares that error.
UaiSummary write_uai(std::ostream& out, const Graph& graph, std::span<const float> evidence = {});

/// Writes CSV with a row for each brick's variable: variable, symbol, x, y, z, and a column for each attribute name.
void write_uai_legend(std::ostream& out, const Model& model, const Graph& graph);

}  // namespace sg
