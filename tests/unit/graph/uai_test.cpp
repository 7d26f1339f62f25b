#include "runtime/graph/uai.h"

#include <doctest/doctest.h>

#include <cmath>
#include <sstream>

#include "compiler/check/load.h"
#include "tests/oracle/generator/cases.h"
#include "tests/oracle/oracle.h"
#include "tests/oracle/shape.h"
#include "tests/unit/graph/markov_network.h"

namespace sg::testing {
namespace {

using namespace oracle;

Answer sum_exported(const Graph& graph, std::span<const float> evidence) {
  std::ostringstream text;
  const UaiSummary summary = write_uai(text, graph, evidence);
  const MarkovNetwork network = read_uai(text.str());
  CHECK(summary.variables == network.states.size());
  CHECK(summary.factors == network.factors.size());
  const long double total = partition_function(network);
  if (total == 0) return {.possible = false};
  Answer answer{.log_evidence = static_cast<double>(std::log(total)) + summary.log_scale};
  for (int node = 0; node < std::ssize(graph.nodes); node++) {
    MarkovNetwork clamped = network;
    clamped.factors.push_back({{node}, {0, 1}});
    answer.marginals.push_back(static_cast<double>(partition_function(clamped) / total));
  }
  return answer;
}

TEST_CASE("the exported factors sum to the exact posterior of random acyclic grammars") {
  int compared = 0;
  int loopy = 0;
  const std::vector<std::uint64_t> all = seeds(120);
  for (const std::uint64_t seed : all) {
    const Case drawn = draw_case(seed, {seed % 3 == 0 ? Shape::Recursive : Shape::Layered, Size::Tiny, seed % 2 == 1});
    std::size_t size = drawn.graph.nodes.size();
    for (const Graph::Node& node : drawn.graph.nodes) size += children(node).size();
    if (!is_acyclic(drawn.graph) || size > 45) continue;
    const Evidence evidence = draw_evidence(drawn.graph, seed, seed % 4 == 1 ? Strength::Extreme : Strength::Clear);
    INFO(describe(drawn, evidence));
    const Answer exact = enumerate(drawn.graph, by_node(drawn.graph, evidence));
    const Answer summed = sum_exported(drawn.graph, by_node(drawn.graph, evidence));
    REQUIRE(distance(exact, summed) < 1e-10);
    REQUIRE(std::abs(exact.log_evidence - summed.log_evidence) < 1e-9);
    compared++;
    loopy += is_forest(drawn.graph) ? 0 : 1;
  }
  CHECK(compared >= all.size() / 3);
  CHECK(loopy >= all.size() / 10);
}

TEST_CASE("the exported factors of a cyclic grammar admit a ring with no root") {
  const Graph graph =
      build_graph(*resolve(sgc::parse_grammar("symbol A: (side: mirror); A -> <A(side = 1 - side)>;")), {1, 1, 1});
  CHECK(enumerate(graph, std::vector<float>(2)).marginals[0] == 0);
  CHECK(sum_exported(graph, {}).marginals[0] == doctest::Approx(0.5));
}

TEST_CASE("tables stay small with many parents and many poses") {
  const auto model = resolve(sgc::parse_grammar("symbol A, B: (x, y) root 0.01; A -> <B at anywhere>;"));
  std::ostringstream text;
  write_uai(text, build_graph(*model, {7, 7, 1}));
  std::size_t largest = 0;
  for (const auto& factor : read_uai(text.str()).factors) largest = std::max(largest, factor.table.size());
  CHECK(largest == 12);
}

TEST_CASE("the legend names each brick's variable") {
  const auto model = resolve(
      sgc::parse_grammar("symbol A: (x, kind: {hat, cap}) step 2; symbol B: (x, y, k: -1..-1) step 3; symbol C: ();"));
  std::ostringstream text;
  write_uai_legend(text, *model, build_graph(*model, {3, 4, 1}));
  CHECK(text.str() ==
        "variable,symbol,x,y,z,kind,k\n"
        "0,A,0,,,hat,\n1,A,2,,,hat,\n2,A,0,,,cap,\n3,A,2,,,cap,\n"
        "4,B,0,0,,,-1\n5,B,0,3,,,-1\n"
        "6,C,,,,,\n");
}

}  // namespace
}  // namespace sg::testing
