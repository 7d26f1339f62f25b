#pragma once

#include <span>
#include <vector>

#include "runtime/grammar/grid.h"

namespace sg {

/// A model on one small image, with every brick and edge written out. Rules and edges of probability 0 are left out.
struct Graph {
  struct Edge {
    int child = 0;      ///< Index into `nodes`.
    double weight = 0;  ///< Keep × pose probability.
  };
  /// Takes at most one of its edges, which lead to distinct bricks. With `absent` their weights sum to 1.
  struct Slot {
    std::vector<Edge> edges;
    double absent = 0;
  };
  struct Rule {
    int rule = 0;  ///< Index into Symbol::rules.
    double probability = 0;
    std::vector<Slot> slots;
  };
  struct Node {
    Brick brick;
    double root = 0;
    std::vector<Slot> shared;  ///< Children of every rule.
    std::vector<Rule> rules;   ///< Empty for a terminal.
  };

  std::vector<Grid> grids;      ///< By plane.
  std::vector<int> first_node;  ///< By plane; a plane's nodes are consecutive, in the order of Grid::index.
  std::vector<Node> nodes;

  [[nodiscard]] int node_of(const Brick& brick) const {
    return first_node[brick.plane] + static_cast<int>(brick.index);
  }
};

constexpr double max_graph_size = 1e7;

/// Bricks, slots and edges together, counting the edges that leave the image too. Allocates nothing.
double graph_size(const Model& model, const Extent& extent);

/// Throws Error, before allocating, if graph_size passes max_graph_size.
Graph build_graph(const Model& model, const Extent& extent);

/// Natural-log likelihood ratios by node, from arrays by plane. An empty or missing array, and NaN, give 0.
std::vector<float> node_evidence(const Graph& graph, std::span<const std::span<const float>> by_plane);

}  // namespace sg
