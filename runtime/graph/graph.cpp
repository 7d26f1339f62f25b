#include "runtime/graph/graph.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace sg {
namespace {

double slots_size(const Model& model, const Extent& extent, const std::vector<Slot>& slots) {
  auto size = static_cast<double>(slots.size());
  for (const Slot& slot : slots) {
    for (const Patch& patch : slot.patches) {
      for (const Patch::Target& target : patch.targets) {
        size += patch.stencil->anywhere ? static_cast<double>(grid_of(model.planes[target.plane], extent).count())
                                        : static_cast<double>(patch.stencil->taps.size());
      }
    }
  }
  return size;
}

/// Calls land(node, probability) for each pose of a stencil on one plane; the node is -1 outside the image.
void for_each_landing(const Graph& graph, const Brick& parent, const Stencil& stencil, int plane, const auto& land) {
  const Grid& grid = graph.grids[plane];
  if (stencil.anywhere) {
    for (std::int64_t index = 0; index < grid.count(); index++)
      land(graph.node_of({plane, index}), 1 / static_cast<double>(grid.count()));
    return;
  }
  const Grid& parent_grid = graph.grids[parent.plane];
  const Offset origin = anchor(parent_grid, parent_grid.position(parent.index), grid);
  for (const Stencil::Tap& tap : stencil.taps) {
    const Offset at{origin[0] + tap.offset[0], origin[1] + tap.offset[1], origin[2] + tap.offset[2]};
    land(grid.contains(at) ? graph.node_of({plane, grid.index(at)}) : -1, tap.probability);
  }
}

Graph::Slot place_slot(const Graph& graph, const Brick& parent, const Slot& slot) {
  Graph::Slot placed{.absent = slot.absent};
  std::map<int, double> weights;
  for (const Patch& patch : slot.patches) {
    for (const Patch::Target& target : patch.targets) {
      for_each_landing(graph, parent, *patch.stencil, target.plane, [&](int child, double probability) {
        const double weight = slot.keep * target.probability * probability;
        if (child < 0 || child == graph.node_of(parent)) {
          placed.absent += weight;
        } else if (weight > 0) {
          weights[child] += weight;
        }
      });
    }
  }
  for (const auto& [child, weight] : weights) placed.edges.push_back({child, weight});
  return placed;
}

std::vector<Graph::Slot> place_slots(const Graph& graph, const Brick& parent, const std::vector<Slot>& slots) {
  std::vector<Graph::Slot> placed;
  for (const Slot& slot : slots) {
    Graph::Slot one = place_slot(graph, parent, slot);
    if (!one.edges.empty()) placed.push_back(std::move(one));
  }
  return placed;
}

Graph::Node place_brick(const Graph& graph, const Brick& brick, const Plane& plane) {
  Graph::Node node{.brick = brick, .root = plane.root, .shared = place_slots(graph, brick, plane.shared)};
  for (const Expansion& expansion : plane.expansions) {
    if (expansion.probability > 0)
      node.rules.push_back({expansion.rule, expansion.probability, place_slots(graph, brick, expansion.slots)});
  }
  return node;
}

}  // namespace

double graph_size(const Model& model, const Extent& extent) {
  double size = 0;
  for (const Plane& plane : model.planes) {
    double each = 1 + slots_size(model, extent, plane.shared);
    for (const Expansion& expansion : plane.expansions) each += slots_size(model, extent, expansion.slots);
    size += each * static_cast<double>(grid_of(plane, extent).count());
  }
  return size;
}

Graph build_graph(const Model& model, const Extent& extent) {
  if (const double size = graph_size(model, extent); size > max_graph_size)
    throw Error(
        fmt::format("the explicit graph would have {:.0f} bricks, slots and edges, and the limit is {:.0f}; "
                    "use a smaller image",
                    size, max_graph_size));
  Graph graph;
  int count = 0;
  for (const Plane& plane : model.planes) {
    graph.grids.push_back(grid_of(plane, extent));
    graph.first_node.push_back(count);
    count += static_cast<int>(graph.grids.back().count());
  }
  graph.nodes.reserve(count);
  for (int plane = 0; plane < std::ssize(model.planes); plane++) {
    for (std::int64_t index = 0; index < graph.grids[plane].count(); index++)
      graph.nodes.push_back(place_brick(graph, {plane, index}, model.planes[plane]));
  }
  return graph;
}

std::vector<float> node_evidence(const Graph& graph, std::span<const std::span<const float>> by_plane) {
  std::vector<float> by_node(graph.nodes.size());
  for (std::size_t plane = 0; plane < by_plane.size(); plane++) {
    const std::span<const float> ratios = by_plane[plane];
    if (ratios.empty()) continue;
    if (const std::int64_t count = graph.grids.at(plane).count(); std::ssize(ratios) != count)
      throw Error(fmt::format("evidence has {} values for a grid of {} points", ratios.size(), count));
    std::ranges::transform(ratios, by_node.begin() + graph.first_node[plane],
                           [](float ratio) { return std::isnan(ratio) ? 0 : ratio; });
  }
  return by_node;
}

}  // namespace sg
