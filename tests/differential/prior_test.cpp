#include <doctest/doctest.h>

#include <cmath>
#include <numeric>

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

/// Loops are welcome, as where the spreads of neighbouring parents overlap, so long as no two routes meet.
Case draw_unbiased_case(std::uint64_t seed) {
  for (std::uint64_t attempt = 0;; attempt++) {
    Case drawn = draw_case((seed << 20) + attempt, {Shape::Recursive, Size::Small});
    drawn.seed = seed;
    if (!routes_meet(drawn.graph) && (seed % 3 == 0 || !is_forest(drawn.graph))) return drawn;
  }
}

TEST_CASE("prior marginals agree with the sampler where no two routes meet") {
  for (const std::uint64_t seed : seeds(5)) {
    const Case drawn = draw_unbiased_case(seed);
    INFO(describe(drawn));
    Compiled compiled(drawn.text, drawn.extent);
    check_sampler(compiled.model(), drawn, compiled.infer({}, tight()).answer, 4000);
  }
}

TEST_CASE("the standard curve grammars' priors are close to the sampler's") {
  constexpr Extent extent{48, 48, 1};
  constexpr int scenes = 20'000;
  for (const char* name : {"std.curves", "std.turning_curves", "std.branching_curves"}) {
    INFO(std::string(name));
    Compiled compiled(sgc::load_grammar(name), extent);
    const std::vector<double> prior = compiled.infer({}, tight()).answer.marginals;
    double sampled = 0;
    for (int scene = 0; scene < scenes; scene++)
      sampled += static_cast<double>(sample_scene(compiled.model(), extent, scene).bricks.size()) / scenes;
    CHECK(std::abs(std::accumulate(prior.begin(), prior.end(), 0.0) / sampled - 1) < 0.05);
  }
}

}  // namespace
}  // namespace sg::oracle
