#include "tests/oracle/generator/cases.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <numeric>

#include "tests/oracle/generator/dice.h"
#include "tests/oracle/oracle.h"
#include "tests/oracle/shape.h"

namespace sg::oracle {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

Extent draw_extent(Dice& dice, int axes, Size size) {
  Extent extent{1, 1, 1};
  for (int axis = 0; axis < axes; axis++) {
    extent[axis] = size == Size::Tiny    ? dice.between(1, 6 - axes - axis)
                   : size == Size::Small ? dice.pick({1, 1, 2, 3, 4, 5, 7, 9, 11}) + (dice.chance(0.1) ? 0.5 : 0)
                                         : dice.between(20, 40);
  }
  if (size != Size::Large) return extent;
  const int odd_one = dice.between(0, axes - 1);
  if (axes == 3) extent[odd_one] = dice.between(2, 5);
  if (axes == 1 || dice.chance(0.15)) {
    extent = {1, 1, 1};
    extent[odd_one] = dice.between(60, 400);
  }
  return extent;
}

bool has_wide_slot(const Graph::Node& node) {
  const auto any_wide = [](const std::vector<Graph::Slot>& slots) {
    return std::ranges::any_of(slots, [](const Graph::Slot& slot) { return slot.edges.size() >= 40; });
  };
  return any_wide(node.shared) || std::ranges::any_of(node.rules, any_wide, &Graph::Rule::slots);
}

bool suits(const Graph& graph, const Recipe& recipe) {
  const int largest = largest_component(graph);
  if (largest < (recipe.size == Size::Large ? 12 : recipe.shape == Shape::Tree ? 3 : 2)) return false;
  if (recipe.size == Size::Tiny && largest > max_enumerated_bricks - 2) return false;
  if (recipe.wide && std::ranges::count_if(graph.nodes, has_wide_slot) < 20) return false;
  return recipe.shape != Shape::Tree || is_forest(graph);
}

std::uint64_t from_environment(const char* name, std::uint64_t usual) {
  const char* text = std::getenv(name);
  return text == nullptr ? usual : std::stoull(text);
}

}  // namespace

Case draw_case(std::uint64_t seed, const Recipe& recipe) {
  Dice dice((seed * 36) + (static_cast<int>(recipe.shape) * 12UL) + (static_cast<int>(recipe.size) * 4UL) +
            (recipe.extreme ? 2 : 0) + (recipe.wide ? 1 : 0));
  const bool large = recipe.size == Size::Large;
  const Style style{.shape = recipe.shape,
                    .extreme = recipe.extreme,
                    .axes = !large && dice.chance(0.1) ? 0 : dice.pick({1, 2, 2, 2, 3}),
                    .max_symbols = large ? 3 : 4,
                    .max_planes = recipe.size == Size::Small ? 16 : 8};
  const Extent extent = draw_extent(dice, style.axes, recipe.size);
  const double max_size = recipe.size == Size::Tiny ? 300 : recipe.wide ? 100'000 : large ? 60'000 : 15'000;
  for (;;) {
    Sketch sketch = draw_sketch(dice, style);
    std::optional<Graph> graph = intended_graph(sketch, extent, max_size);
    if (graph && suits(*graph, recipe)) return {seed, std::move(sketch.text), extent, std::move(*graph)};
  }
}

Evidence draw_evidence(const Graph& graph, std::uint64_t seed, Strength strength) {
  Dice dice(~(seed * 4 + static_cast<int>(strength)));
  Evidence evidence(graph.grids.size());
  if (strength == Strength::None) return evidence;
  for (std::size_t plane = 0; plane < evidence.size(); plane++) {
    if (dice.chance(0.25)) continue;
    evidence[plane].resize(graph.grids[plane].count());
    for (float& nats : evidence[plane])
      nats = dice.chance(0.1) ? std::nanf("") : static_cast<float>(dice.between(-20, 10)) / 8;
  }
  const int last = static_cast<int>(graph.nodes.size()) - 1;
  const int strong = strength == Strength::Mild ? 0 : dice.between(1, strength == Strength::Clear ? 4 : 6);
  for (int i = 0, node = 0; i < strong; i++) {
    // Strong evidence matters most where it meets more of itself.
    const std::vector<int> below = children(graph.nodes[node]);
    node = i == 0 || dice.chance(0.4)           ? dice.between(0, last)
           : !below.empty() && dice.chance(0.6) ? below[dice.between(0, static_cast<int>(below.size()) - 1)]
                                                : std::min(node + 1, last);
    const Brick& brick = graph.nodes[node].brick;
    evidence[brick.plane].resize(graph.grids[brick.plane].count());
    evidence[brick.plane][brick.index] =
        strength == Strength::Clear
            ? dice.pick<float>({3, 4, 6, 8, 12, -12, infinity, -infinity})
            : dice.pick<float>({48, 50, 69, 100, 998, 1000, -50, -100, -1000, infinity, infinity, -infinity});
  }
  return evidence;
}

std::vector<float> by_node(const Graph& graph, const Evidence& evidence) {
  return node_evidence(graph, std::vector<std::span<const float>>(evidence.begin(), evidence.end()));
}

std::string describe(const Case& drawn, const Evidence& evidence) {
  std::string text = fmt::format("run it alone with SG_FIRST_SEED={} SG_SEED_COUNT=1\n{}size {}\n", drawn.seed,
                                 drawn.text, fmt::join(drawn.extent, "x"));
  for (std::size_t plane = 0; plane < evidence.size(); plane++) {
    if (evidence[plane].empty()) continue;
    text += fmt::format("evidence for plane {}:", plane);
    const bool whole = evidence[plane].size() <= 200 || from_environment("SG_SEED_COUNT", 0) == 1;
    for (std::size_t index = 0; index < evidence[plane].size(); index++) {
      const float nats = evidence[plane][index];
      if (whole) text += fmt::format(" {}", nats);
      if (!whole && std::abs(nats) >= 3) text += fmt::format(" [{}] = {}", index, nats);
    }
    text += whole ? "\n" : " (and mild values)\n";
  }
  return text;
}

std::vector<std::uint64_t> seeds(int usual_count) {
  std::vector<std::uint64_t> all(from_environment("SG_SEED_COUNT", usual_count));
  std::iota(all.begin(), all.end(), from_environment("SG_FIRST_SEED", 0));
  return all;
}

}  // namespace sg::oracle
