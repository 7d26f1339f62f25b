#include <algorithm>

#include "tests/oracle/generator/geometry.h"
#include "tests/oracle/generator/intended_slots.h"

namespace sg::oracle {
namespace {

/// Grid point i lies at i·step, for every i·step inside the image.
Grid intended_grid(int axes, double step, const Extent& extent) {
  Grid grid{.axes = axes, .step = step};
  for (int axis = 0; axis < axes; axis++)
    while (grid.size[axis] * step < extent[axis] - slack) grid.size[axis]++;
  return grid;
}

Graph::Slot place(const Graph& graph, const Brick& parent, const IntendedSlot& slot) {
  Graph::Slot placed{.absent = 1 - slot.keep + slot.keep * slot.absent};
  const Grid& own = graph.grids[parent.plane];
  for (const auto& [pose, probability] : slot.poses) {
    const int plane = pose.first;
    const Grid& grid = graph.grids[plane];
    const auto land = [&](const Offset& at, double weight) {
      if (!grid.contains(at) || Brick{plane, grid.index(at)} == parent) {
        placed.absent += weight;
      } else if (weight > 0) {
        placed.edges.push_back({graph.node_of({plane, grid.index(at)}), weight});
      }
    };
    if (slot.anywhere) {
      for (std::int64_t index = 0; index < grid.count(); index++)
        land(grid.position(index), slot.keep * probability / static_cast<double>(grid.count()));
      continue;
    }
    Offset at = own.position(parent.index);
    for (int axis = 0; axis < 3; axis++)
      at[axis] = std::min(nearest(at[axis] * own.step / grid.step), grid.size[axis] - 1) + pose.second[axis];
    land(at, slot.keep * probability);
  }
  std::ranges::sort(placed.edges, {}, &Graph::Edge::child);
  return placed;
}

std::vector<Graph::Slot> place(const Graph& graph, const Brick& parent, const std::vector<IntendedSlot>& slots) {
  std::vector<Graph::Slot> placed;
  placed.reserve(slots.size());
  for (const IntendedSlot& slot : slots) placed.push_back(place(graph, parent, slot));
  std::erase_if(placed, [](const Graph::Slot& slot) { return slot.edges.empty(); });
  return placed;
}

double count_edges(const Graph& graph, const std::vector<IntendedSlot>& slots) {
  double edges = 0;
  for (const IntendedSlot& slot : slots) {
    for (const auto& [pose, probability] : slot.poses)
      edges += slot.anywhere ? static_cast<double>(graph.grids[pose.first].count()) : 1;
  }
  return edges;
}

}  // namespace

std::optional<Graph> intended_graph(const Sketch& sketch, const Extent& extent, double max_size) {
  const std::vector<IntendedPlane> planes = intended_planes(sketch);
  Graph graph;
  int nodes = 0;
  for (const IntendedPlane& plane : planes) {
    const SymbolSketch& symbol = sketch.symbols[plane.symbol];
    graph.grids.push_back(intended_grid(symbol.axes, symbol.step.at(plane.levels), extent));
    graph.first_node.push_back(nodes);
    nodes += static_cast<int>(graph.grids.back().count());
  }

  double size = nodes;
  for (std::size_t plane = 0; plane < planes.size(); plane++) {
    double edges = count_edges(graph, planes[plane].shared);
    for (const IntendedRule& rule : planes[plane].rules) edges += count_edges(graph, rule.slots);
    size += edges * static_cast<double>(graph.grids[plane].count());
  }
  if (size > max_size) return std::nullopt;

  for (Brick brick; brick.plane < std::ssize(planes); brick.plane++) {
    const IntendedPlane& plane = planes[brick.plane];
    const double root = sketch.symbols[plane.symbol].root.at(plane.levels);
    for (brick.index = 0; brick.index < graph.grids[brick.plane].count(); brick.index++) {
      Graph::Node& node = graph.nodes.emplace_back(Graph::Node{brick, root, place(graph, brick, plane.shared)});
      for (const IntendedRule& rule : plane.rules)
        if (rule.probability > 0) node.rules.push_back({rule.rule, rule.probability, place(graph, brick, rule.slots)});
    }
  }
  return graph;
}

}  // namespace sg::oracle
