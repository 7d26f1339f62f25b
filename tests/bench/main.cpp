// Times one grammar's sweeps on one thread, beside std.curves and the hand-written baseline. run.py makes the tables.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "compiler/check/load.h"
#include "compiler/codegen/jit.h"
#include "runtime/inference/engine.h"
#include "runtime/inference/schedule.h"
#include "runtime/support/stopwatch.h"
#include "tests/bench/baseline.h"
#include "tests/simulate/simulate.h"

namespace sg::bench {
namespace {

/// A grammar on a sampled scene, a few rounds into inference.
class Sweeper {
 public:
  Sweeper(const std::string& grammar, const Extent& extent, bool forced)
      : model_(resolve(sgc::load_grammar(grammar))),
        evidence_(noisy_terminals(*model_, extent, forced ? 100 : 2.5, 1)),
        engine_(model_, extent, sgc::make_jit({}), {thread_pool(1)}) {
    if (forced)
      for (std::vector<float>& plane : evidence_)
        for (float& ratio : plane) ratio = std::copysign(INFINITY, ratio);
    give(engine_, evidence_);
    first = engine_.infer({.max_sweeps = 13});
    for (const Footprint::Share& share : estimate_footprint(*model_, extent).symbols)
      total = {total.bricks + share.bricks, total.edges + share.edges, total.bytes + share.bytes};
  }

  [[nodiscard]] bool narrow() const { return make_schedule(*model_).links.empty(); }

  /// The best time of a sweep, without set-up and read-out.
  double sweep_ms() {
    std::vector<double> times;
    Stopwatch round;
    const auto lap = [&](const Summary&) {
      times.push_back(std::exchange(round, {}).ms() / 2);
      return true;
    };
    engine_.infer({.tolerance = -1,
                   .max_sweeps = 8,
                   .warm_start = true,
                   .true_edge_odds = InferOptions().tolerance,
                   .progress = lap});
    return std::ranges::min(times);
  }

  Summary first;
  Footprint::Share total;

 private:
  std::shared_ptr<const Model> model_;
  PlaneEvidence evidence_;
  Engine engine_;
};

void measure(const std::string& grammar, const Extent& extent, bool forced) {
  constexpr int repeats = 3;
  constexpr double least_ms = 400;
  const double stretch = std::sqrt(extent[0] * extent[1] * extent[2] / (481 * 321));
  Sweeper own(grammar, extent, forced);
  Sweeper curves("std.curves", {std::round(481 * stretch), std::round(321 * stretch), 1}, forced);

  // Other work on the machine only ever adds time, so the three take turns and each keeps its best.
  double unit = INFINITY;
  double sweep = INFINITY;
  double curves_sweep = INFINITY;
  const Stopwatch spent;
  for (int i = 0; i < repeats || spent.ms() < least_ms; i++) {
    unit = std::min(unit, baseline_sweep_ms());
    sweep = std::min(sweep, own.sweep_ms());
    curves_sweep = std::min(curves_sweep, curves.sweep_ms());
  }
  fmt::print(R"({{"baseline_ms": {:.4}, "sweep_ms": {:.4}, "edge_ns": {:.3}, "against_curves": {:.3}, )"
             R"("brick_bytes": {:.3}, "compile_ms": {:.4}, "narrow": {}, "other_numbers": {}}})"
             "\n",
             unit, sweep, 1e6 * sweep / own.total.edges, sweep / own.total.edges / (curves_sweep / curves.total.edges),
             own.total.bytes / own.total.bricks, own.first.compile_ms, own.narrow(),
             own.first.wide_numbers != curves.first.wide_numbers);
}

}  // namespace
}  // namespace sg::bench

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() < 4) {
    fmt::print(stderr, "usage: sg_bench GRAMMAR WIDTH HEIGHT DEPTH [forced]\n");
    return 2;
  }
  sg::bench::measure(words[0], {std::stod(words[1]), std::stod(words[2]), std::stod(words[3])}, words.size() > 4);
}
