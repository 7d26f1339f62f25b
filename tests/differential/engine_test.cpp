#include <doctest/doctest.h>

#include <atomic>
#include <cmath>
#include <limits>
#include <numeric>

#include "compiler/codegen/jit.h"
#include "runtime/inference/kernels.h"
#include "runtime/inference/schedule.h"
#include "tests/differential/compiled.h"
#include "tests/simulate/simulate.h"

namespace sg::oracle {
namespace {

constexpr float forced = std::numeric_limits<float>::infinity();

constexpr const char* ribbons = R"(
  symbol RIBBON: (x, y, t: angle(4), w: 1..3) root 2e-4;
  symbol INK: (x, y) root 1e-2;
  RIBBON -> <INK at each(-0.5..0.5, -w/2..w/2), RIBBON at choice((1, 0): 0.8, (1, 1): 0.2) keep 0.7>;
)";

constexpr const char* pairs = R"(
  param spread = 2.4;
  symbol PAIR: (x, y) root 3e-4;
  symbol DOT, DASH: (x, y) root 1e-4;
  PAIR -> <DOT at normal((-9, 0), spread) keep 0.95, DOT at normal((9, 0), spread), DASH at normal((0, 8), spread)>;
)";

TEST_CASE("pools reach the oracle's fixed point, across tiles and in every number type") {
  const Extent extent{35, 19, 1};
  Compiled compiled(ribbons, extent);
  REQUIRE(!make_schedule(compiled.model(), false, true).pools.empty());
  const Evidence evidence = noisy_terminals(compiled.model(), extent, 1, 3);
  const Graph graph = build_graph(compiled.model(), extent);
  const std::optional<Answer> right = propagate(graph, by_node(graph, evidence));
  REQUIRE(right);
  for (const bool wide : {false, true}) {
    const Outcome got = compiled.infer(evidence, tight(wide));
    CHECK(distance(got.answer, *right) < 1e-5);
    CHECK(got.answer.log_evidence == doctest::Approx(right->log_evidence).epsilon(1e-4));
  }
}

TEST_CASE("a pooled terminal names the parent that turned it on") {
  const auto model = resolve(sgc::parse_grammar(ribbons));
  Engine engine(model, {35, 19, 1}, sgc::make_jit());
  const int widest_along_x = 2;
  const int ink = model->symbols[1].first;
  const Grid& grid = engine.grid(ink);
  std::vector<float> evidence(grid.count());
  const Brick ribbon{widest_along_x, grid.index({17, 9, 0})};
  evidence[ribbon.index] = forced;
  engine.set_evidence(ribbon.plane, evidence);
  engine.infer();
  for (const int y : {8, 9, 10}) CHECK(engine.likeliest_parent({ink, grid.index({17, y, 0})}) == ribbon);
}

TEST_CASE("rival parents that swing in and out of true edges settle, as full message passing does") {
  const auto model = resolve(sgc::parse_grammar(R"(
    symbol CELL: (x, y, r: 2..4) step 2 root 8e-4;
    symbol INK: (x, y) root 1e-4;
    CELL -> <INK at each(radius = r) keep 0.97>;
  )"));
  const Extent extent{80, 60, 1};
  Engine engine(model, extent, sgc::make_jit());
  const Evidence evidence = noisy_terminals(*model, extent, 1.25, 1);
  give(engine, evidence);
  const auto cells = [&](double true_edge_odds) {
    REQUIRE(engine.infer({.max_sweeps = 200, .true_edge_odds = true_edge_odds}).converged);
    double count = 0;
    for (const int plane : {0, 1, 2})
      count += std::reduce(engine.marginal(plane).begin(), engine.marginal(plane).end());
    return count;
  };
  const double right = cells(0);
  CHECK(right > 1);
  CHECK(cells(0.01) == doctest::Approx(right).epsilon(0.02));
}

TEST_CASE("at the default stop, evidence at the end of a long chain reaches its start") {
  for (const char* keep : {"1", "0.999", "0.99", "0.5"}) {
    CAPTURE(keep);
    const auto model = resolve(sgc::parse_grammar(std::string("symbol START: (x) root 0.001; symbol LINK: (x) root 0;"
                                                              "START -> <LINK>; LINK -> <LINK at (1) keep ") +
                                                  keep + ">;"));
    Engine engine(model, {5000, 1, 1}, sgc::make_jit());
    Evidence evidence{std::vector(5000, -forced), std::vector(5000, 0.0F)};
    evidence[0].front() = 0;
    evidence[1].back() = forced;
    give(engine, evidence);
    const Summary summary = engine.infer();
    CHECK(summary.converged);
    CHECK(engine.marginal(0).front() == doctest::Approx(1));
    CHECK(summary.log_evidence ==
          doctest::Approx(std::log(0.001) + 4999 * std::log(0.999 * std::stod(keep))).epsilon(1e-4));
  }
}

TEST_CASE("convolved slots stay within 2e-3 of full message passing") {
  const Extent extent{96, 80, 1};
  Compiled compiled(pairs, extent);
  for (const float separation : {3.0F, 4.5F}) {
    const Evidence evidence = noisy_terminals(compiled.model(), extent, separation, 2);
    const Answer full = compiled.infer(evidence, {.tolerance = 1e-4, .true_edge_odds = 0}).answer;
    const double error = distance(compiled.infer(evidence, {.tolerance = 1e-4, .true_edge_odds = 0.01}).answer, full);
    CHECK(error < 2e-3);
    CHECK(error > 0);
  }
}

TEST_CASE("a warm start settles at once, and follows new evidence to where a cold start goes") {
  for (const char* text : {ribbons, pairs}) {
    const Extent extent{40, 37, 1};
    Compiled compiled(text, extent);
    const Evidence first = noisy_terminals(compiled.model(), extent, 0.5, 1);
    const Evidence second = noisy_terminals(compiled.model(), extent, 0.5, 2);
    const Answer cold = compiled.infer(second, tight()).answer;
    CHECK(compiled.infer(second, {.tolerance = 1e-4, .warm_start = true, .true_edge_odds = 0}).summary.sweeps <= 4);
    compiled.infer(first, tight());
    InferOptions warm = tight();
    warm.warm_start = true;
    CHECK(distance(compiled.infer(second, warm).answer, cold) < 1e-5);
  }
}

/// Notes which kernels are handed out.
struct Watched final : KernelSource {
  std::vector<SweepKernel> sweep_kernels(std::span<const Record> programs, SweepPass pass, Numbers numbers) override {
    std::vector<SweepKernel> kernels = jit->sweep_kernels(programs, pass, numbers);
    if (pass == SweepPass::Forward) forward = kernels[0].run;
    return kernels;
  }
  std::vector<Kernel> link_kernels(Numbers numbers) override { return jit->link_kernels(numbers); }

  std::shared_ptr<KernelSource> jit = sgc::make_jit();
  std::atomic<Kernel> forward = nullptr;
};

TEST_CASE("while counting, new probabilities and spreads need no new code") {
  const auto grammar = sgc::parse_grammar(
      "param spread = 0.4; param go = 0.8; symbol A: (x, y) root 1e-3; A -> <A at normal((2, 0), spread) keep go>;");
  const auto kernels = std::make_shared<Watched>();
  Engine engine(resolve(grammar), {30, 30, 1}, kernels);
  engine.infer({.counts = true});
  const Kernel first = kernels->forward.exchange(nullptr);
  const double before = engine.counts().planes[0].on;
  engine.set_model(resolve(grammar, {{"spread", 0.9}, {"go", 0.5}}));
  engine.infer({.counts = true});
  CHECK((kernels->forward == first));
  CHECK(engine.counts().planes[0].on < 0.6 * before);
}

TEST_CASE("rival parents that overflow float32 until they settle still run in it") {
  const auto model = resolve(
      sgc::parse_grammar("symbol A: (x, k: 1..40) root 1e-4; symbol B: (x) root 1e-6; A -> <B at each(-1..1)>;"));
  Engine engine(model, {40, 1, 1}, sgc::make_jit());
  std::vector<float> evidence(40, -3);
  std::fill_n(evidence.begin() + 10, 3, 9.0F);
  engine.set_evidence(40, evidence);
  const Summary summary = engine.infer();
  CHECK(!summary.wide_numbers);
  CHECK(engine.marginal(40)[11] > 0.99);
}

TEST_CASE("a forced child without a root does not turn on all of its parents") {
  Compiled compiled("symbol B: (x, y) root 1e-30; symbol C: (); B -> <C keep 0.8> : 0.3; B -> <C keep 0.9> : 0.7;",
                    {11, 2, 1});
  Evidence evidence{std::vector(22, 0.0F), {forced}};
  evidence[0][4] = forced;
  const Outcome got = compiled.infer(evidence, {.wide_numbers = true});
  CHECK(got.summary.converged);
  CHECK(got.answer.marginals[0] < 1e-6);
}

TEST_CASE("an image too large for the memory limit is refused with the symbol that causes it") {
  const auto model = resolve(sgc::load_grammar("std.curves"));
  CHECK_THROWS_WITH_AS(Engine(model, {1e5, 1e5, 1}, sgc::make_jit(), {.memory_limit = 1 << 30}),
                       doctest::Contains("CURVE takes"), Error);
}

}  // namespace
}  // namespace sg::oracle
