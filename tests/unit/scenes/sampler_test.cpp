#include "runtime/scenes/sampler.h"

#include <doctest/doctest.h>

#include <cmath>

#include "runtime/scenes/objects.h"
#include "tests/oracle/generator/cases.h"
#include "tests/oracle/oracle.h"
#include "tests/unit/grammar/models.h"

TEST_CASE("random grammars' samples have the enumerated prior") {
  constexpr int draws = 2000;
  for (const std::uint64_t seed : sg::oracle::seeds(60)) {
    const auto drawn = sg::oracle::draw_case(seed, {.size = sg::oracle::Size::Tiny});
    INFO(describe(drawn));
    const auto model = model_of(drawn.text);
    std::vector<double> counts(drawn.graph.nodes.size());
    for (int i = 0; i < draws; i++)
      for (const auto& entry : sg::sample_scene(*model, drawn.extent, (seed * draws) + i).bricks)
        counts[drawn.graph.node_of(entry.brick)]++;
    const auto prior = sg::oracle::enumerate(drawn.graph, std::vector<float>(counts.size())).marginals;
    for (std::size_t node = 0; node < counts.size(); node++) {
      const double sigma = std::sqrt(std::max(0.0, draws * prior[node] * (1 - prior[node])));
      CHECK(std::abs(counts[node] - (draws * prior[node])) <= (5 * sigma) + 3);
    }
  }
}

TEST_CASE("a seed fixes the scene") {
  const auto model = model_of("import std.curves;");
  const sg::Scene scene = sg::sample_scene(*model, {200, 100, 1}, 7);
  CHECK(scene.bricks == sg::sample_scene(*model, {200, 100, 1}, 7).bricks);
  CHECK(scene.bricks != sg::sample_scene(*model, {200, 100, 1}, 8).bricks);
  CHECK(scene.bricks.size() == 429);  // On every platform.
}

TEST_CASE("the work follows the bricks that are on") {
  const auto sparse = model_of("symbol A: (x, y) root 1e-12;");
  CHECK(static_cast<double>(sg::sample_scene(*sparse, {3e7, 3e7, 1}, 1).bricks.size()) ==
        doctest::Approx(900).epsilon(0.15));
  CHECK_THROWS_AS(sg::sample_scene(*model_of("symbol A: (x, y) root 0.5;"), {1e5, 1e5, 1}, 1), sg::Error);
}

TEST_CASE("a scene's objects have positions, attributes, boxes and parents") {
  const auto model = model_of(R"(symbol A: (x, s: scale(8..8, per_octave = 1)) step 20 root 1 box (s / 2, s);
                                 symbol B: (x); A -> <B at (0.5)>;)");
  const auto objects = sg::objects_of(*model, {40, 1, 1}, sg::sample_scene(*model, {40, 1, 1}, 0));
  REQUIRE(objects.size() == 4);
  CHECK(objects[1].position[0] == 20);
  CHECK(objects[1].attributes == std::vector{8.0});
  CHECK(objects[1].box == std::array{4.0, 8.0});
  CHECK_FALSE(objects[1].parent);
  CHECK(objects[3].position[0] == 24);
  CHECK(objects[3].parent == 1);
}
