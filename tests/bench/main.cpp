#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <string>
#include <vector>

#include "compiler/check/load.h"
#include "compiler/codegen/jit.h"
#include "runtime/inference/engine.h"
#include "tests/bench/baseline.h"
#include "tests/simulate/simulate.h"

namespace sg::bench {
namespace {

struct Row {
  std::string name;
  Extent extent;
  float separation;  ///< Of the detector's scores for on and off, in deviations.
  std::string text;  ///< Empty for a standard grammar.
  bool full_messages = false;
};

constexpr const char* sixteen_ways = R"(
  symbol CURVE: (x, y, t: angle(16)) root 5e-5;
  symbol INK, SHADE: (x, y) root 1e-6;
  CURVE -> <INK, SHADE at (0, 1) keep 0.7> : 0.05;
  CURVE -> <INK, SHADE at (0, 1) keep 0.7, CURVE at choice((1, 0): 0.8, (1, 1): 0.1, (1, -1): 0.1)> : 0.75;
  CURVE -> <INK, SHADE at (0, 1) keep 0.7, CURVE(t = t + 1) at (1, 0)> : 0.1;
  CURVE -> <INK, SHADE at (0, 1) keep 0.7, CURVE(t = t - 1) at (1, 0)> : 0.1;
)";

constexpr const char* wide_spreads = R"(
  symbol PAIR: (x, y) root 1e-4;
  symbol DOT, DASH: (x, y) root 1e-5;
  PAIR -> <DOT at normal((-12, 0), 2.4), DOT at normal((12, 0), 2.4), DASH at normal((0, 12), 2.4) keep 0.9>;
)";

std::vector<Row> rows() {
  return {{"std.curves", {481, 321, 1}, 1.25F},
          {"std.curves", {1521, 1015, 1}, 1.25F},
          {"16 directions, 2 terminals", {481, 321, 1}, 1.25F, sixteen_ways},
          {"std.turning_curves", {481, 321, 1}, 1.25F},
          {"std.branching_curves", {481, 321, 1}, 1.25F},
          {"std.moving_point", {64, 64, 32}, 2.4F},
          {"std.filaments", {64, 64, 32}, 2.4F},
          {"std.face_parts", {250, 250, 1}, 5},
          {"std.person", {250, 250, 1}, 6},
          {"std.body", {250, 250, 1}, 5},
          {"15x15 spreads", {250, 250, 1}, 5, wide_spreads},
          {"15x15 spreads, all true edges", {250, 250, 1}, 5, wide_spreads, true}};
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

/// The usual time of a sweep, without set-up and read-out.
double sweep_ms(Engine& engine, InferOptions options) {
  using Clock = std::chrono::steady_clock;
  std::vector<double> times;
  auto last = Clock::now();
  options.max_sweeps = 11;
  options.progress = [&](const Summary&) {
    const auto now = Clock::now();
    times.push_back(std::chrono::duration<double, std::milli>(now - last).count() / 2);
    last = now;
    return true;
  };
  engine.infer(options);
  return median(times);
}

void measure(const Row& row) {
  constexpr int repeats = 5;
  const auto model = resolve(row.text.empty() ? sgc::load_grammar(row.name) : sgc::parse_grammar(row.text));
  const auto evidence = noisy_terminals(*model, row.extent, row.separation, 1);
  const auto jit = sgc::make_jit({});
  Engine all_cores(model, row.extent, jit);
  Engine one_core(model, row.extent, jit, {thread_pool(1)});
  give(all_cores, evidence);
  give(one_core, evidence);
  InferOptions options;
  if (row.full_messages) options.true_edge_odds = 0;
  const Summary first = all_cores.infer(options);

  // The baseline is timed beside each repeat, since a shared machine's speed drifts.
  std::vector<double> units;
  std::vector<double> sweeps;
  std::vector<double> runs;
  for (int i = 0; i < repeats; i++) {
    const double unit = units.emplace_back(baseline_sweep_ms());
    sweeps.push_back(sweep_ms(one_core, options) / unit);
    runs.push_back(all_cores.infer(options).inference_ms / unit);
  }
  Footprint::Share total;
  for (const Footprint::Share& share : estimate_footprint(*model, row.extent).symbols)
    total = {total.bricks + share.bricks, total.edges + share.edges, total.bytes + share.bytes};
  const std::string depth = row.extent[2] > 1 ? fmt::format("×{}", row.extent[2]) : "";
  fmt::print("| {} | {}×{}{} | {:.0f} | {:.2f} | {:.2f} | {}{} | {:.1f} | {:.0f} | {:.2f} |\n", row.name, row.extent[0],
             row.extent[1], depth, first.compile_ms / median(units), median(sweeps),
             median(sweeps) * baseline_edges / total.edges, first.sweeps, first.converged ? "" : ", unsettled",
             median(runs), total.bytes / total.bricks, median(units));
}

}  // namespace
}  // namespace sg::bench

/// An argument picks the rows whose names contain it.
int main(int argc, char** argv) {
  fmt::print(
      "Times are in B, one hand-written SIMD sweep of std.curves at 481×321.\n\n"
      "| Grammar | Size | Compile | Sweep, 1 thread | Per edge | Sweeps | Inference, all threads | Bytes a brick | B "
      "in ms |\n"
      "| --- | --- | --- | --- | --- | --- | --- | --- | --- |\n");
  for (const auto& row : sg::bench::rows())
    if (argc < 2 || row.name.find(argv[1]) != std::string::npos) sg::bench::measure(row);
}
