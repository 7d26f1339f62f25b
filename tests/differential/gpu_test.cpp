#include <doctest/doctest.h>

#include <algorithm>
#include <random>

#include "compiler/codegen/jit.h"
#include "runtime/cuda/wavefront.h"
#include "runtime/inference/schedule.h"
#include "tests/differential/compiled.h"
#include "tests/differential/simulated_gpu.h"

namespace sg::oracle {
namespace {

constexpr const char* parts = R"(
symbol WHOLE: (x, y) step 2 root 1e-3;
symbol PART, MARK: (x, y) root 1e-3;
WHOLE -> <PART at normal((3, 1), 1.2) keep 0.9, PART at normal((-4, 0), 1) keep 0.9>;
PART -> <MARK at choice((1, 0): 0.6, (0, -1): 0.4)>;
)";
constexpr Extent parts_extent{41, 30, 1};

struct Run {
  Run(const std::string& text, const Extent& extent, std::shared_ptr<KernelSource> kernels, EngineOptions options)
      : engine(resolve(sgc::parse_grammar(text)), extent, std::move(kernels), std::move(options)),
        planes(static_cast<int>(engine.model().planes.size())),
        evidence(engine.grid(planes - 1).count()) {
    std::mt19937 random(1);
    for (float& nats : evidence) nats = random() % 40 == 0 ? 7 : static_cast<float>(random() % 100) / -50;
    engine.set_evidence(planes - 1, evidence);
  }

  Answer infer(const InferOptions& options) {
    Answer answer{.log_evidence = engine.infer(options).log_evidence};
    for (int plane = 0; plane < planes; plane++)
      answer.marginals.insert(answer.marginals.end(), engine.marginal(plane).begin(), engine.marginal(plane).end());
    return answer;
  }

  Engine engine;
  int planes;
  std::vector<float> evidence;
};

EngineOptions on_gpu(std::int64_t memory_limit = 0) { return {.memory_limit = memory_limit, .device = Device::Cuda}; }

TEST_CASE("on a GPU, no two cells of a step share an edge, and each edge finds its parent") {
  std::mt19937 random(1);
  const auto between = [&](int low, int high) { return std::uniform_int_distribution(low, high)(random); };
  for (int trial = 0; trial < 300; trial++) {
    const int axes = between(1, 3);
    Grid grid{.axes = axes};
    std::vector<Offset> offsets(between(1, 12));
    for (int axis = 0; axis < axes; axis++) {
      grid.size[axis] = between(1, 13);
      for (Offset& offset : offsets) offset[axis] = between(-3, 3);
    }
    std::erase(offsets, Offset{});
    const cuda::Wavefront front = cuda::make_wavefront(grid, offsets);
    std::vector<bool> used(front.numbers());
    for (Word brick = 0; brick < grid.count(); brick++) used.at(front.index(brick) + front.margin) = true;
    REQUIRE(std::ranges::count(used, true) == grid.count());
    for (Word brick = 0; brick < grid.count(); brick++)
      for (const Offset& offset : offsets) {
        const Word step = front.index(brick) / front.pitch();
        const Word found = front.index(brick) + front.to_parent(step, offset);
        const Offset at = grid.position(brick);
        const Offset parent{at[0] - offset[0], at[1] - offset[1], at[2] - offset[2]};
        REQUIRE((found + front.margin) / front.pitch() != step);
        REQUIRE((grid.contains(parent) ? found == front.index(grid.index(parent)) : !used.at(found + front.margin)));
      }
  }
}

TEST_CASE("on a GPU, results do not depend on the order of threads, nor on room for true edges running out") {
  const InferOptions options{.tolerance = 1e-4, .true_edge_odds = 1e-3};
  Run roomy(parts, parts_extent, simulated_gpu(1), on_gpu());
  const Answer first = roomy.infer(options);
  // The first guess at the room takes a quarter of what is left of the limit.
  Run cramped(parts, parts_extent, simulated_gpu(2), on_gpu(1100 << 10));
  for (Run* run : {&roomy, &cramped}) {
    const Answer again = run->infer(options);
    CHECK(distance(again, first) == 0);
    CHECK(again.log_evidence == first.log_evidence);
  }
}

TEST_CASE("on a GPU, convolved slots, parents and warm starts agree with the CPU") {
  Run cpu(parts, parts_extent, sgc::make_jit(), {});
  Run gpu(parts, parts_extent, simulated_gpu(), on_gpu());
  InferOptions options{.tolerance = 1e-5, .true_edge_odds = 3e-3};
  const Answer right = cpu.infer(options);
  const Answer got = gpu.infer(options);
  CHECK(distance(got, right) < 1e-3);
  CHECK(std::abs(got.log_evidence - right.log_evidence) < 1e-2);

  int with_parents = 0;
  for (int plane = 0; plane < cpu.planes; plane++)
    for (Word index = 0; index < cpu.engine.grid(plane).count(); index++) {
      if (cpu.engine.marginal(plane)[index] < 0.1) continue;
      const std::optional<Brick> parent = cpu.engine.likeliest_parent({plane, index});
      CHECK(gpu.engine.likeliest_parent({plane, index}) == parent);
      with_parents += parent ? 1 : 0;
    }
  CHECK(with_parents > 20);

  options.warm_start = true;
  CHECK(gpu.engine.infer(options).sweeps <= 5);
  CHECK(distance(gpu.infer(options), got) < 1e-4);
}

TEST_CASE("on a GPU, a pooled terminal has the parents that it has on the CPU") {
  constexpr const char* strokes = R"(
    symbol STROKE: (x, y, w: 1..4) root 1e-3 * w;
    symbol INK: (x, y) root 1e-3;
    STROKE -> <INK at each(0..1, 0..0) keep 0.2 * w>;
  )";
  Run cpu(strokes, {23, 9, 1}, sgc::make_jit(), {});
  Run gpu(strokes, {23, 9, 1}, simulated_gpu(), on_gpu());
  REQUIRE(!make_schedule(gpu.engine.model(), false, true).pools.empty());
  CHECK(distance(gpu.infer(tight()), cpu.infer(tight())) < 1e-5);
  for (Brick ink{cpu.planes - 1, 0}; ink.index < cpu.engine.grid(ink.plane).count(); ink.index++)
    CHECK(gpu.engine.likeliest_parent(ink) == cpu.engine.likeliest_parent(ink));
}

TEST_CASE("on a GPU, a lack of memory is an error that gives the amount") {
  const auto model = resolve(sgc::load_grammar("std.curves"));
  const auto refusal = [&](Word memory, std::int64_t limit) -> std::string {
    try {
      const Engine engine(model, {4096, 4096, 1}, simulated_gpu(0, memory), on_gpu(limit));
    } catch (const Error& error) {
      return error.what();
    }
    return "";
  };
  const std::string full = refusal(Word{1} << 30, 0);
  CHECK(full.starts_with("this grammar's float32 messages at this size need 5."));
  CHECK(full.ends_with(" GB of GPU memory, and the simulated GPU has 1 GB free"));
  CHECK(refusal(Word{1} << 40, Word{2} << 30).ends_with(" GB of GPU memory, and the memory limit is 2 GB"));
}

}  // namespace
}  // namespace sg::oracle
