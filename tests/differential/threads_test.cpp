#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "tests/differential/compiled.h"

namespace sg::oracle {
namespace {

ParallelFor shuffled(std::uint64_t seed) {
  auto random = std::make_shared<std::mt19937_64>(seed);
  return [random](std::size_t count, const std::function<void(std::size_t)>& task) {
    std::vector<std::size_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, *random);
    for (const std::size_t index : order) task(index);
  };
}

TEST_CASE("results are bit-identical for any threads and any order of tasks") {
  for (const std::uint64_t seed : seeds(5)) {
    const Case drawn = draw_case(seed, {seed % 3 == 2 ? Shape::Layered : Shape::Recursive, Size::Large});
    // No oracle runs here, so the image can be large enough for many tasks.
    Case larger{.seed = seed, .text = drawn.text, .extent = drawn.extent};
    if (drawn.text.find("anywhere") == std::string::npos)
      for (double& side : larger.extent) side *= side >= 20 ? 4 : 1;
    Compiled alone(larger.text, larger.extent, {.parallel_for = thread_pool(1)});

    Graph bricks;
    for (const Plane& plane : alone.model().planes) {
      bricks.grids.push_back(grid_of(plane, larger.extent));
      for (std::int64_t index = 0; index < bricks.grids.back().count(); index++)
        bricks.nodes.push_back({{static_cast<int>(bricks.grids.size()) - 1, index}});
    }
    const Evidence evidence = draw_evidence(bricks, seed, Strength::Clear);
    INFO(describe(larger));

    const InferOptions options{.max_sweeps = 30, .wide_numbers = seed % 4 == 2};
    const Outcome first = alone.infer(evidence, options);
    const auto check_same = [&](const Outcome& other) {
      CHECK(distance(other.answer, first.answer) == 0);
      CHECK(other.answer.log_evidence == first.answer.log_evidence);
      CHECK(other.summary.sweeps == first.summary.sweeps);
      CHECK(other.summary.residual == first.summary.residual);
    };
    check_same(alone.infer(evidence, options));
    for (const ParallelFor& parallel_for : {thread_pool(), shuffled(seed)})
      check_same(Compiled(larger.text, larger.extent, {.parallel_for = parallel_for}).infer(evidence, options));
  }
}

}  // namespace
}  // namespace sg::oracle
