#include "tests/oracle/oracle.h"

#include <doctest/doctest.h>

#include <cmath>
#include <limits>

#include "tests/oracle/generator/cases.h"
#include "tests/oracle/shape.h"

namespace sg::oracle {
namespace {

constexpr float forced = std::numeric_limits<float>::infinity();

/// A parent that picks one of two children, neither of which can root itself.
Graph rivals(double root) { return {.nodes = {{.root = root, .shared = {{.edges = {{1, 0.5}, {2, 0.5}}}}}, {}, {}}}; }

/// Two bricks that turn each other on.
Graph ring(double root) {
  return {.nodes = {{.root = root, .shared = {{.edges = {{1, 1}}}}}, {.root = root, .shared = {{.edges = {{0, 1}}}}}}};
}

std::vector<Answer> both_ways(const Graph& graph, const std::vector<float>& evidence) {
  return {enumerate(graph, evidence), propagate(graph, evidence).value()};
}

TEST_CASE("rivals at 1000 and 998 nats are told apart") {
  for (const Answer& answer : both_ways(rivals(0.25), {0, 1000, 998})) {
    CHECK(answer.marginals[0] == doctest::Approx(1));
    CHECK(answer.marginals[1] == doctest::Approx(1 / (1 + std::exp(-2))));
    CHECK(answer.log_evidence - 1000 == doctest::Approx(std::log(0.125 * (1 + std::exp(-2)))));
  }
}

TEST_CASE("a forced brick counts as the probability of that condition") {
  for (const Answer& answer : both_ways(rivals(0.25), {0, forced, 0})) {
    CHECK(answer.marginals == std::vector<double>{1, 1, 0});
    CHECK(answer.log_evidence == doctest::Approx(std::log(0.125)));
  }
}

TEST_CASE("evidence that no scene explains is impossible") {
  for (const Answer& answer : both_ways(rivals(0.25), {0, forced, forced})) CHECK(!answer.possible);
  for (const Answer& answer : both_ways(rivals(1), {0, -forced, -forced})) CHECK(!answer.possible);
  for (const Answer& answer : both_ways(rivals(0), {0, forced, 0})) CHECK(!answer.possible);
}

TEST_CASE("enumeration lets no ring support itself, and belief propagation does") {
  const std::vector<float> evidence{1, 1};
  const double on = (1 - 0.999 * 0.999) * std::exp(2);
  CHECK(enumerate(ring(0.001), evidence).marginals[0] == doctest::Approx(on / (on + 0.999 * 0.999)));
  CHECK(!is_acyclic(ring(0.001)));
  CHECK(!is_forest(ring(0.001)));
  const std::optional<Answer> loopy = propagate(ring(0.001), evidence);
  CHECK((!loopy || loopy->marginals[0] > 0.99));
}

TEST_CASE("belief propagation equals enumeration on random trees") {
  int possible = 0;
  int impossible = 0;
  for (const std::uint64_t seed : seeds(400)) {
    const Case drawn = draw_case(seed, {Shape::Tree, Size::Tiny, seed % 2 == 1});
    for (const Strength strength : {Strength::None, Strength::Clear, Strength::Extreme}) {
      const Evidence evidence = draw_evidence(drawn.graph, seed, strength);
      INFO(describe(drawn, evidence));
      const std::vector<Answer> answers = both_ways(drawn.graph, by_node(drawn.graph, evidence));
      REQUIRE(distance(answers[0], answers[1]) < 1e-8);
      REQUIRE(std::abs(answers[0].log_evidence - answers[1].log_evidence) < 1e-7);
      (answers[0].possible ? possible : impossible)++;
    }
  }
  if (possible + impossible >= 300) {
    CHECK(impossible * 20 > possible);
    CHECK(impossible * 2 < possible);
  }
}

}  // namespace
}  // namespace sg::oracle
