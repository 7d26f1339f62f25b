#include <doctest/doctest.h>

#include <cmath>

#include "compiler/check/load.h"
#include "runtime/scenes/sampler.h"
#include "tests/differential/compiled.h"
#include "tests/oracle/shape.h"

namespace sg::oracle {
namespace {

/// Compares how often each brick is on in sampled scenes with its prior marginal.
void check_sampler(const Model& model, const Case& drawn, const Answer& prior, int scenes) {
  std::vector<double> counts(drawn.graph.nodes.size());
  for (int scene = 0; scene < scenes; scene++) {
    for (const Scene::Entry& entry : sample_scene(model, drawn.extent, drawn.seed * scenes + scene).bricks)
      counts[drawn.graph.node_of(entry.brick)]++;
  }
  for (std::size_t node = 0; node < counts.size(); node++) {
    const double expected = prior.marginals[node] * scenes;
    const double deviation = std::sqrt(std::abs(expected * (1 - prior.marginals[node])));
    if (!(std::abs(counts[node] - expected) <= 5.5 * deviation + 6)) {
      FAIL_CHECK("node ", node, " was on in ", counts[node], " of ", scenes, " scenes; its prior gives ", expected);
      return;
    }
  }
}

TEST_CASE("the sampler draws the enumerated prior, cycles included") {
  for (const std::uint64_t seed : seeds(30)) {
    const Case drawn = draw_case(seed, {Shape::Recursive, Size::Tiny, seed % 3 == 0});
    INFO(describe(drawn));
    const Answer prior = enumerate(drawn.graph, by_node(drawn.graph, {}));
    check_sampler(*resolve(sgc::parse_grammar(drawn.text)), drawn, prior, 4000);
  }
}

TEST_CASE("prior marginals agree with the sampler where no two routes meet") {
  int skipped = 0;
  const std::vector<std::uint64_t> all = seeds(10);
  for (const std::uint64_t seed : all) {
    const Case drawn = draw_case(seed, {seed % 4 == 3 ? Shape::Tree : Shape::Layered, Size::Small});
    if (routes_meet(drawn.graph)) {
      skipped++;
      continue;
    }
    INFO(describe(drawn));
    Compiled compiled(drawn.text, drawn.extent);
    check_sampler(compiled.model(), drawn, compiled.infer({}, tight()).answer, 4000);
  }
  CHECK(skipped <= 0.7 * static_cast<double>(all.size()) + 1);
}

}  // namespace
}  // namespace sg::oracle
