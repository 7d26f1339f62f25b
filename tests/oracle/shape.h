#pragma once

#include <vector>

#include "runtime/graph/graph.h"

namespace sg::oracle {

/// The child at the end of each of a node's edges, slot by slot, the shared slots first.
std::vector<int> children(const Graph::Node& node);

/// The nodes of each connected component. Parents come before their children, except on a cycle.
std::vector<std::vector<int>> components(const Graph& graph);

int largest_component(const Graph& graph);

/// No loops, whichever way the edges are followed: belief propagation is exact.
bool is_forest(const Graph& graph);

/// No brick can be its own ancestor.
bool is_acyclic(const Graph& graph);

/// Whether some brick can reach another, or itself, in two ways. If not, belief propagation gives the exact prior.
bool routes_meet(const Graph& graph);

}  // namespace sg::oracle
