#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tests/differential/compiled.h"
#include "tests/oracle/shape.h"

namespace sg::oracle {
namespace {

constexpr double marginal_tolerance = 1e-4;

std::optional<Answer> right_answer(const Graph& graph, std::span<const float> evidence) {
  if (is_forest(graph) && largest_component(graph) <= max_enumerated_bricks) return enumerate(graph, evidence);
  return only_fixed_point(graph, evidence);
}

/// Empty if the engine is right.
std::string fault(const Graph& graph, const Outcome& got, const Answer& right) {
  if (got.answer.possible != right.possible)
    return right.possible ? "possible evidence was refused" : "impossible evidence was accepted";
  const std::string run = fmt::format("after {} sweeps in {} numbers, residual {:.3g}", got.summary.sweeps,
                                      got.summary.wide_numbers ? "wide" : "float32", got.summary.residual);
  if (const double largest = distance(got.answer, right); largest > marginal_tolerance) {
    std::size_t node = 0;
    while (std::abs(got.answer.marginals[node] - right.marginals[node]) < largest) node++;
    const Brick& brick = graph.nodes[node].brick;
    const Offset at = graph.grids[brick.plane].position(brick.index);
    return fmt::format("plane {} at ({}, {}, {}) is {:.7g}, not {:.7g}, {}", brick.plane, at[0], at[1], at[2],
                       got.answer.marginals[node], right.marginals[node], run);
  }
  // Each brick adds a float32 term.
  const double allowed = 1e-4 + 1e-6 * std::abs(right.log_evidence) + 1e-6 * static_cast<double>(graph.nodes.size());
  if (!(std::abs(got.answer.log_evidence - right.log_evidence) <= allowed))
    return fmt::format("the log evidence is {:.9g}, not {:.9g}, {}", got.answer.log_evidence, right.log_evidence, run);
  return got.summary.converged ? "" : "the answer is right but did not converge, " + run;
}

/// The oracle's starts can all miss a second fixed point. It stays at a true one when started there.
bool is_another_fixed_point(const Graph& graph, std::span<const float> evidence, const Answer& got,
                            const Answer& right) {
  if (is_forest(graph) || !got.possible || distance(got, right) <= marginal_tolerance) return false;
  const std::optional<Answer> nearby = propagate(graph, evidence, got.marginals);
  return nearby && distance(*nearby, got) <= marginal_tolerance;
}

/// Returns false if the input has no single right answer.
bool compare(Compiled& compiled, const Graph& graph, const Evidence& evidence, bool wide_too) {
  const std::vector<float> nats = by_node(graph, evidence);
  const std::optional<Answer> right = right_answer(graph, nats);
  if (!right) return false;
  InferOptions all_edges = tight();
  all_edges.true_edge_odds = 0;
  std::vector<std::pair<std::string, InferOptions>> runs{{"true_edge_odds = 0", all_edges}, {"usual options", tight()}};
  if (wide_too) runs.emplace_back("wide_numbers", tight(true));
  for (const auto& [name, options] : runs) {
    const Outcome got = compiled.infer(evidence, options);
    const std::string found = fault(graph, got, *right);
    if (found.empty()) continue;
    if (is_another_fixed_point(graph, nats, got.answer, *right)) return false;
    throw std::runtime_error(fmt::format("with {}, {}", name, found));
  }
  return true;
}

void compare_random(const Recipe& recipe, int usual_count, std::initializer_list<Strength> strengths,
                    double allowed_skips = 0) {
  int inputs = 0;
  int skipped = 0;
  for (const std::uint64_t seed : seeds(usual_count)) {
    const Case drawn = draw_case(seed, recipe);
    Evidence evidence;
    INFO(describe(drawn, evidence));
    try {
      Compiled compiled(drawn.text, drawn.extent);
      const Graph graph = build_graph(compiled.model(), drawn.extent);
      for (const Strength strength : strengths) {
        evidence = draw_evidence(graph, seed, strength);
        inputs++;
        skipped += compare(compiled, graph, evidence, recipe.extreme || seed % 2 == 0) ? 0 : 1;
      }
    } catch (const std::exception& error) {
      FAIL_CHECK(std::string(error.what()));
    }
  }
  if (skipped > 0) MESSAGE(skipped, " of ", inputs, " inputs had no single fixed point");
  CHECK(skipped <= allowed_skips * inputs + std::ssize(strengths));
}

using enum Strength;

TEST_CASE("tiny trees equal enumeration") { compare_random({Shape::Tree, Size::Tiny}, 8, {None, Mild, Clear}); }

TEST_CASE("tiny extreme trees equal enumeration") {
  compare_random({Shape::Tree, Size::Tiny, true}, 10, {None, Mild, Clear, Extreme});
}

TEST_CASE("large trees are exact") { compare_random({Shape::Tree, Size::Large}, 4, {Mild, Clear, Extreme}); }

TEST_CASE("large extreme trees are exact") {
  compare_random({Shape::Tree, Size::Large, true}, 4, {Mild, Clear, Extreme});
}

TEST_CASE("small layered grammars reach the oracle's fixed point") {
  compare_random({Shape::Layered, Size::Small}, 10, {None, Mild, Clear}, 0.15);
}

TEST_CASE("small recursive grammars reach the oracle's fixed point") {
  compare_random({Shape::Recursive, Size::Small}, 10, {None, Mild, Clear}, 0.25);
}

TEST_CASE("small extreme grammars reach the oracle's fixed point") {
  compare_random({Shape::Recursive, Size::Small, true}, 5, {Mild, Clear, Extreme}, 0.3);
}

TEST_CASE("large layered grammars reach the oracle's fixed point") {
  compare_random({Shape::Layered, Size::Large}, 3, {Mild, Clear}, 0.15);
}

TEST_CASE("large recursive grammars reach the oracle's fixed point") {
  compare_random({Shape::Recursive, Size::Large}, 5, {Mild, Clear}, 0.25);
}

TEST_CASE("wide spreads reach the oracle's fixed point") {
  compare_random({.shape = Shape::Layered, .size = Size::Large, .wide = true}, 3, {Clear}, 0.15);
}

TEST_CASE("wide spreads among recursion reach the oracle's fixed point") {
  compare_random({.shape = Shape::Recursive, .size = Size::Large, .wide = true}, 2, {Clear}, 0.3);
}

}  // namespace
}  // namespace sg::oracle
