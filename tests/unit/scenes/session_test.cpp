#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "tests/oracle/oracle.h"
#include "tests/unit/scenes/sessions.h"

using doctest::Approx;

namespace {

constexpr float inf = std::numeric_limits<float>::infinity();
const sg::InferOptions tight{.tolerance = 1e-6};

/// A tree of 11 bricks on 4 positions, in which the poses of A are rivals.
std::string tree(const std::string& root) {
  return "symbol TOP: () root " + root + "; symbol A: (x, k: 0..1) root " + root + " / 20; symbol B, C: () root " +
         root + " / 10; TOP -> <A(k = choice(0: 0.7, 1: 0.3)) at anywhere keep 0.9, B keep 0.8>; B -> <C keep 0.5>;";
}
constexpr sg::Extent line{4, 1, 1};

/// The exact posterior under givens, by inclusion and exclusion over the regions that are forced off.
sg::oracle::Answer exact(const sg::Model& model, std::vector<float> evidence, std::vector<const char*> givens) {
  const sg::Graph graph = sg::build_graph(model, line);
  if (givens.empty()) return sg::oracle::enumerate(graph, evidence);
  const sg::Given given = sg::parse_given(model, givens.back());
  givens.pop_back();
  sg::oracle::Answer all = exact(model, evidence, givens);
  for (const sg::Block& block : sg::blocks_of(model, line, given.region))
    block.for_each([&](std::int64_t index) { evidence[graph.node_of({block.plane, index})] = -inf; });
  sg::oracle::Answer off = exact(model, evidence, givens);
  if (!given.on) return off;
  if (!off.possible) return all;
  const double on = -std::expm1(off.log_evidence - all.log_evidence);
  if (!(on > 1e-14)) return {.possible = false};
  for (std::size_t i = 0; i < all.marginals.size(); i++)
    all.marginals[i] = (all.marginals[i] - ((1 - on) * off.marginals[i])) / on;
  all.log_evidence += std::log(on);
  return all;
}

/// By node.
const std::vector<float> some_evidence{0.3F, 1, -1, 0.5F, 0, -2, 2, 0, 1, -0.5F, 1.5F};

void set_evidence(sg::Session& session, std::span<const float> by_node) {
  for (int plane = 0; plane < std::ssize(session.model().planes); plane++) {
    session.set_evidence(plane, by_node.first(session.grid(plane).count()));
    by_node = by_node.subspan(session.grid(plane).count());
  }
}

std::vector<double> marginals(const sg::Session& session) {
  std::vector<double> result;
  for (int plane = 0; plane < std::ssize(session.model().planes); plane++)
    result.insert(result.end(), session.marginal(plane).begin(), session.marginal(plane).end());
  return result;
}

}  // namespace

TEST_CASE("givens and questions on a tree match enumeration, however rare they are") {
  using Givens = std::initializer_list<const char*>;
  for (const char* root : {"0.4", "0.01", "1e-5"})
    for (const Givens& givens : {Givens{}, Givens{"A(1, k = 1)", "!C"}, Givens{"A(1)"}, Givens{"A(0..2)", "!A(3)"},
                                 Givens{"A(0..2)", "A(1..3, k = 0)"}, Givens{"A(0..1)", "A(0..1)", "B"}}) {
      INFO("root ", std::string(root), ", given ", std::string(givens.size() > 0 ? *givens.begin() : "nothing"), " of ",
           givens.size());
      sg::Session session = session_of(tree(root), line, givens);
      set_evidence(session, some_evidence);
      const sg::Summary summary = session.infer(tight);
      const sg::oracle::Answer truth = exact(session.model(), some_evidence, givens);
      CHECK(summary.converged);
      CHECK(summary.log_evidence == Approx(truth.log_evidence).epsilon(1e-3));
      const std::vector<double> found = marginals(session);
      CHECK(sg::oracle::distance({.marginals = found}, truth) < 2e-3);

      std::vector<const char*> with_question = givens;
      with_question.push_back("A(1..2)");
      const double answer =
          std::exp(exact(session.model(), some_evidence, with_question).log_evidence - truth.log_evidence);
      CHECK(ask(session, "A(1..2)") == Approx(answer).epsilon(5e-3).scale(0));
      CHECK(marginals(session) == found);
    }
}

TEST_CASE("a given holds against overwhelming evidence") {
  sg::Session session = session_of(tree("0.4"), line, {"A(0..1, k = 0)"});
  const std::vector<float> against{-1000, -1001, 0, 0};
  session.set_evidence(1, against);
  const sg::Summary summary = session.infer(tight);
  CHECK(session.marginal(1)[0] == Approx(1 / (1 + std::exp(-1))).epsilon(2e-3));
  CHECK(session.marginal(1)[0] + session.marginal(1)[1] == Approx(1).epsilon(2e-3));
  CHECK(summary.log_evidence == Approx(-1002.3).epsilon(1e-3));
}

TEST_CASE("givens that no scene explains are an error that names them") {
  CHECK_THROWS_WITH_AS(session_of(tree("0.4"), line, {"B", "!B"}).infer(), doctest::Contains("B and !B"),
                       sg::ImpossibleEvidence);
  CHECK_THROWS_AS(session_of(tree("0.4"), line, {"A(1)", "!A(0..2)"}).infer(), sg::ImpossibleEvidence);
  CHECK_THROWS_AS(session_of(tree("0"), line, {"A(1)"}).infer(), sg::ImpossibleEvidence);
  CHECK_THROWS_AS(session_of(tree("0"), line, {"A(0)", "A(1)", "A(2)", "A(3)"}).infer(), sg::ImpossibleEvidence);
  CHECK_THROWS_AS(static_cast<void>(session_of(tree("0.4"), line).marginal(0)), sg::Error);
}

TEST_CASE("many givens in part each hold") {
  sg::Session session =
      session_of("symbol A: (x, k: 0..1) root 0.1 * (1 + 2 * k);", line, {"A(0)", "A(1)", "A(2)", "A(3)"});
  const sg::Summary summary = session.infer(tight);
  CHECK(summary.converged);
  CHECK(summary.log_evidence == Approx(4 * std::log(0.37)).epsilon(1e-4));
  CHECK(session.marginal(0)[2] == Approx(0.1 / 0.37).epsilon(1e-4));
  CHECK(ask(session, "A(0..1, k = 0)") == Approx(1 - std::pow(0.27 / 0.37, 2)).epsilon(1e-3));
}

TEST_CASE("many givens in part are right for rival poses, whatever the evidence against them") {
  const std::string rivals = "symbol TOP: (x) root 1e-3; symbol A: (x, k: 0..3) root 2.5e-6; TOP -> <A(k = any)>;";
  for (const float nats : {0.0F, -1000.0F}) {
    INFO(nats);
    const std::vector<float> against(5, nats);
    sg::Session session = session_of(rivals, {5, 1, 1}, {"A(0)", "A(1)", "A(2)", "A(3)", "A(4)"});
    for (int plane = 1; plane <= 4; plane++) session.set_evidence(plane, against);
    const sg::Summary summary = session.infer();
    CHECK(summary.converged);
    CHECK(summary.log_evidence == Approx(5 * (std::log(1.01e-3) + nats)).epsilon(1e-3));
    for (const float top : session.marginal(0)) CHECK(top == Approx(1 / 1.01).epsilon(1e-3));
    CHECK(session.marginal(1)[2] == Approx(0.25).epsilon(1e-3));
  }
}

TEST_CASE("four parts given without their size make one face") {
  sg::Session session =
      session_of(small_faces(), {40, 40, 1}, {"EYE(15, 16)", "EYE(25, 16)", "NOSE(18..22, 20..22)", "MOUTH(20, 26)"});
  session.infer();
  CHECK(ask(session, "FACE(17..23, 17..25)") > 0.99);
  const std::vector<sg::Object> objects = session.parse();
  CHECK(objects.size() == 5);
  for (const sg::Object& object : objects) CHECK(object.probability > 0.95);
}

TEST_CASE("evidence for a position counts once, whatever the attributes") {
  sg::Session session = session_of("symbol A: (x, k: 0..1) root 0.1 * (1 + 2 * k);", line);
  const std::vector<float> evidence{std::log(5.0F), inf, -inf, NAN};
  session.set_position_evidence(0, evidence);
  const double total = 0.63 + (5 * 0.37);
  CHECK(session.infer(tight).log_evidence == Approx(std::log(total * 0.37 * 0.63)).epsilon(1e-4));
  const std::vector<double> expected{0.5 / total, 0.1 / 0.37, 0, 0.1};
  for (int x = 0; x < 4; x++) CHECK(session.marginal(0)[x] == Approx(expected[x]).epsilon(1e-4));
  CHECK(session.at_least_one(0).values[3] == Approx(0.37));

  session.set_position_evidence(0, {});
  session.infer(tight);
  CHECK(session.marginal(0)[1] == Approx(0.1));
  CHECK_THROWS_AS(session.set_position_evidence(0, std::span(evidence).first(3)), sg::Error);
}

TEST_CASE("positions of planes with different steps meet on the finest grid") {
  sg::Session session = session_of("symbol A: (x, k: 1..2) step k root 0.1;", line);
  const std::vector<float> evidence{0, 0, -inf, 0};
  session.set_position_evidence(0, evidence);
  session.infer(tight);
  CHECK(session.marginal(1)[1] == 0);
  const std::vector<double> expected{0.19, 0.1, 0, 0.1};
  for (int x = 0; x < 4; x++) CHECK(session.at_least_one(0).values[x] == Approx(expected[x]));
}

TEST_CASE("given one face, its parts' whole spreads are on with their keeps") {
  for (const char* face : {"FACE(20, 20, s = 16)", "FACE(20, 20)"}) {
    sg::Session session = session_of(small_faces(), {40, 40, 1}, {face});
    session.infer();
    CHECK(ask(session, "NOSE(12..28, 16..26)") == Approx(0.99).epsilon(1e-3));
    CHECK(ask(session, "MOUTH(15..25, 21..31)") == Approx(0.9).epsilon(1e-3));
  }
}

TEST_CASE("one eye suggests two faces, and two eyes suggest one") {
  for (const char* eye : {"EYE(20, 16, s = 16)", "EYE(20, 16)", "EYE(19..21, 15..17)"}) {
    INFO(std::string(eye));
    sg::Session session = session_of(small_faces(), {40, 40, 1}, {eye});
    session.infer();
    CHECK(ask(session, "FACE(0..19, 0..39)") == Approx(0.48).epsilon(0.02));
    CHECK(ask(session, "FACE(21..39, 0..39)") == Approx(0.48).epsilon(0.02));
    CHECK(std::ranges::count(session.parse(), 0, &sg::Object::symbol) == 2);
  }
  sg::Session session = session_of(small_faces(), {40, 40, 1}, {"EYE(15, 16)", "EYE(25, 16)"});
  session.infer();
  CHECK(ask(session, "FACE(17..23, 17..25)") > 0.99);
  const std::vector<sg::Object> objects = session.parse();
  REQUIRE(objects.size() == 5);
  for (const sg::Object& object : objects) {
    CHECK(object.probability > 0.85);
    CHECK(object.parent.has_value() == (object.symbol != 0));
  }
}

TEST_CASE("a rare given in a noisy image leaves distant marginals alone") {
  constexpr int width = 300;
  sg::Session session = session_of("import std.curves;", {width, 30, 1});
  std::mt19937 bits(1);
  std::vector<float> ink(session.grid(8).count());
  for (int i = 0; i < std::ssize(ink); i++)
    ink[i] = (static_cast<float>(bits() % 400) / 100) - (i / width == 15 && i % width > 250 ? 1.3F : 3.5F);
  session.set_evidence(8, ink);
  const double plain = session.infer({.tolerance = 1e-5}).log_evidence;
  const std::vector<float> before(session.marginal(8).begin(), session.marginal(8).end());
  const double chance = ask(session, "CURVE(10, 10)");
  CHECK(chance < 1e-3);

  session.set_givens({sg::parse_given(session.model(), "CURVE(10, 10)")});
  CHECK(session.infer({.tolerance = 1e-5}).log_evidence - plain == Approx(std::log(chance)).epsilon(1e-3));
  CHECK(session.marginal(8)[(10 * width) + 10] > 0.99);
  double moved = 0;
  double distant_ink = 0;
  for (int i = 0; i < std::ssize(ink); i++) {
    if (i % width < 200) continue;
    moved = std::max<double>(moved, std::abs(session.marginal(8)[i] - before[i]));
    distant_ink += before[i];
  }
  CHECK(distant_ink > 10);
  CHECK(moved < 1e-3);

  // At the default stop it costs a few plain runs, and changes the marginals in nearly the same way.
  const std::vector<float> settled(session.marginal(8).begin(), session.marginal(8).end());
  const int sweeps = session.infer().sweeps;
  const std::vector<float> quick(session.marginal(8).begin(), session.marginal(8).end());
  session.set_givens({});
  CHECK(sweeps <= 4 * session.infer().sweeps);
  for (int i = 0; i < std::ssize(ink); i++)
    REQUIRE(std::abs((quick[i] - session.marginal(8)[i]) - (settled[i] - before[i])) < 0.01);
}
