#pragma once

#include <set>
#include <vector>

namespace sg::bp {

using Adjacency = std::vector<std::set<int>>;

/// The nodes, each before those that it leads to, as far as cycles allow.
std::vector<int> parents_first(const Adjacency& graph);

/// A number for each node, equal for nodes that lead to each other. Numbers count from 0, parents first.
std::vector<int> strong_components(const Adjacency& graph);

}  // namespace sg::bp
