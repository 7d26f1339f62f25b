#include <doctest/doctest.h>

#include "runtime/io/array.h"
#include "tests/differential/compiled.h"

namespace sg::oracle {
namespace {

const std::string folder = SG_SOURCE_DIR "/tests/data/reference/";
constexpr Extent extent{53, 37, 1};

/// Eight planes of CURVE with none, then INK.
Evidence ink_evidence() {
  Evidence evidence(8);
  evidence.push_back(ArrayFile(folder + "ink-evidence.npy").read(0));
  return evidence;
}

Answer pgmax() {
  Answer answer;
  for (const char* name : {"CURVE.npy", "INK.npy"})
    for (const float marginal : ArrayFile(folder + name).read(0)) answer.marginals.push_back(marginal);
  return answer;
}

TEST_CASE("the oracle and the compiler match PGMax on the curve grammar") {
  Compiled compiled(sgc::load_grammar(folder + "curves.sg"), extent);
  const Graph graph = build_graph(compiled.model(), extent);
  const std::optional<Answer> plain = propagate(graph, by_node(graph, ink_evidence()));
  REQUIRE(plain);
  CHECK(distance(*plain, pgmax()) < 1e-5);
  for (const bool wide : {false, true}) {
    CAPTURE(wide);
    const Outcome got = compiled.infer(ink_evidence(), tight(wide));
    CHECK(got.summary.converged);
    CHECK(got.summary.wide_numbers == wide);
    CHECK(distance(got.answer, pgmax()) < 1e-4);
    CHECK(std::abs(got.answer.log_evidence - plain->log_evidence) < 0.01);
  }
}

}  // namespace
}  // namespace sg::oracle
