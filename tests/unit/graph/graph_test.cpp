#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compiler/check/load.h"
#include "tests/oracle/generator/cases.h"

namespace sg::oracle {
namespace {

using Slots = std::vector<Graph::Slot>;

/// Relative, so that 0 must be exactly 0: a child that is certain differs from one that is nearly so.
bool close(double a, double b) { return std::abs(a - b) <= 1e-7 * std::max(a, b); }

bool same_slots(const Slots& a, const Slots& b) {
  return std::ranges::is_permutation(a, b, [](const Graph::Slot& one, const Graph::Slot& other) {
    return close(one.absent, other.absent) && std::ranges::equal(one.edges, other.edges, [](auto x, auto y) {
             return x.child == y.child && close(x.weight, y.weight);
           });
  });
}

bool same_node(const Graph::Node& a, const Graph::Node& b) {
  return a.brick == b.brick && close(a.root, b.root) && same_slots(a.shared, b.shared) &&
         std::ranges::equal(a.rules, b.rules, [](const Graph::Rule& one, const Graph::Rule& other) {
           return one.rule == other.rule && close(one.probability, other.probability) &&
                  same_slots(one.slots, other.slots);
         });
}

std::string show(const Graph& graph, const Graph::Node& node) {
  std::string text = fmt::format("plane {} point {}, root {}\nshared:", node.brick.plane, node.brick.index, node.root);
  const auto add = [&](const Slots& slots) {
    for (const Graph::Slot& slot : slots) {
      text += fmt::format("\n  absent {}", slot.absent);
      for (const auto& [child, weight] : slot.edges)
        text += fmt::format(", {}:{} {:.6g}", graph.nodes[child].brick.plane, graph.nodes[child].brick.index, weight);
    }
  };
  add(node.shared);
  for (const Graph::Rule& rule : node.rules) {
    text += fmt::format("\nrule {} at {}:", rule.rule, rule.probability);
    add(rule.slots);
  }
  return text;
}

Recipe recipe_for(std::uint64_t seed) {
  return {seed % 3 == 0 ? Shape::Layered : Shape::Recursive, seed % 20 == 0 ? Size::Large : Size::Small, seed % 4 == 3};
}

TEST_CASE("random grammars have the children that the language defines") {
  for (const std::uint64_t seed : seeds(400)) {
    const Case drawn = draw_case(seed, recipe_for(seed));
    INFO(describe(drawn));
    Graph graph;
    CHECK_NOTHROW(graph = build_graph(*resolve(sgc::parse_grammar(drawn.text)), drawn.extent));
    if (graph.nodes.empty()) continue;
    REQUIRE(graph.nodes.size() == drawn.graph.nodes.size());
    const auto [built, intended] = std::ranges::mismatch(graph.nodes, drawn.graph.nodes, same_node);
    if (built != graph.nodes.end())
      FAIL_CHECK("built: ", show(graph, *built), "\nintended: ", show(drawn.graph, *intended));
  }
}

TEST_CASE("the random grammars use every construct") {
  std::set<std::string> unseen{"(x)",        "(x, y)",      "(x, y, z)", "()",         "step s",     "angle(",
                               "scale(",     "{hat",        "mirror",    "k: ",        "const ",     "param ",
                               "pose ",      " when ",      "<>",        "→",          "\nkeep ",    " keep ",
                               "deg",        "= any",       "clamp(",    "near(",      "direction(", "+ choice(",
                               "+ normal(",  "+ uniform(",  "at (",      "root 1",     "anywhere",   "at choice(",
                               "at normal(", "at uniform(", "at each(-", "each(radius"};
  for (std::uint64_t seed = 1; seed < 400 && !unseen.empty(); seed++) {
    const std::string text = draw_case(seed, recipe_for(seed)).text;
    std::erase_if(unseen, [&](const std::string& construct) { return text.find(construct) != std::string::npos; });
  }
  for (const std::string& construct : unseen) FAIL_CHECK("never drawn: ", construct);
}

TEST_CASE("merged children are hoisted whatever their order") {
  const auto model = resolve(sgc::parse_grammar(
      "symbol A, B: (); A -> <B keep 0.1, B keep 0.6, B keep 0.1>; A -> <B keep 0.6, B keep 0.1, B keep 0.1>;"));
  const Graph::Node parent = build_graph(*model, {1, 1, 1}).nodes[0];
  REQUIRE(parent.shared.size() == 1);
  CHECK(parent.shared[0].absent == doctest::Approx(0.324));
}

TEST_CASE("a graph past the limit is refused") {
  const auto model = resolve(sgc::load_grammar("std.curves"));
  CHECK_THROWS_WITH_AS(build_graph(*model, {1e5, 1e5, 1}), doctest::Contains("use a smaller image"), Error);
}

TEST_CASE("evidence is laid out by node") {
  const Graph graph = build_graph(*resolve(sgc::parse_grammar("symbol A, B: (x);")), {2, 1, 1});
  CHECK(by_node(graph, {{}, {std::nanf(""), 3}}) == std::vector<float>{0, 0, 0, 3});
  CHECK_THROWS_AS(by_node(graph, {{1, 2, 3}}), Error);
}

}  // namespace
}  // namespace sg::oracle
