#include "runtime/tiles/tile_runner.h"

#include <fmt/core.h>

#include "runtime/support/stopwatch.h"
#include "runtime/tiles/stored_objects.h"
#include "runtime/tiles/tile_regions.h"
#include "runtime/tiles/workload.h"

namespace sg::tiles {

void Totals::add(const Totals& other) {
  const Summary& more = other.summary;
  summary = {summary.converged && more.converged,       std::max(summary.sweeps, more.sweeps),
             std::max(summary.residual, more.residual), summary.log_evidence + more.log_evidence,
             summary.wide_numbers || more.wide_numbers, summary.compile_ms + more.compile_ms,
             summary.inference_ms + more.inference_ms};
  evidence_ms += other.evidence_ms;
  log_none_on.resize(std::max(log_none_on.size(), other.log_none_on.size()));
  for (std::size_t i = 0; i < other.log_none_on.size(); i++) log_none_on[i] += other.log_none_on[i];
}

std::vector<double> Totals::numbers() const {
  std::vector<double> all{
      summary.converged ? 1.0 : 0.0,    1.0 * summary.sweeps, summary.residual,     summary.log_evidence,
      summary.wide_numbers ? 1.0 : 0.0, summary.compile_ms,   summary.inference_ms, evidence_ms};
  all.insert(all.end(), log_none_on.begin(), log_none_on.end());
  return all;
}

Totals Totals::of(std::span<const double> numbers) {
  return {
      {numbers[0] != 0, static_cast<int>(numbers[1]), numbers[2], numbers[3], numbers[4] != 0, numbers[5], numbers[6]},
      numbers[7],
      {numbers.begin() + 8, numbers.end()}};
}

Totals TileRunner::run(const Tile& tile, std::vector<Area> earlier_cores, const std::filesystem::path& objects,
                       std::string name) {
  earlier_cores_ = std::move(earlier_cores);
  objects_ = objects;
  name_ = std::move(name);
  totals_ = {};
  runs_ = 0;
  run_or_cut(tile);
  return totals_;
}

void TileRunner::run_or_cut(const Tile& tile) {
  if (tile.core.empty() && !setup_.finds_log_evidence) return;
  std::optional<Cut> halves;
  try {
    return run_whole(tile);
  } catch (const TooLarge& error) {
    session_.reset();
    const Cut& cut = setup_.band.cut;
    halves = Cut{cut.margin, cut.quantum}.finer(tile.window.size());
    constexpr double least_saving = 0.9;
    if (!halves || static_cast<double>(Area{.high = halves->largest_window(tile.window.size())}.count()) >
                       least_saving * static_cast<double>(tile.window.count()))
      throw Error(error.what());
  }
  for (const Tile& part : halves->tiles_of(tile)) run_or_cut(part);
}

Summary TileRunner::infer(const TileGrids& grids, const TileEvidence& evidence, bool with_helpers) {
  const TiledOptions& options = setup_.options;
  if (!session_) {
    EngineOptions engine = options.engine;
    engine.memory_limit = setup_.band.engine_bytes;
    session_.emplace(setup_.band.model, grids.extent(), options.kernels, engine);
  }
  evidence.hand_to(*session_, with_helpers);
  session_->set_givens(givens_in(setup_.band, grids, setup_.givens, with_helpers));
  InferOptions infer = options.infer;
  infer.progress = [this](const Summary& so_far) {
    setup_.options.progress(fmt::format("{}, sweep {}", name_, so_far.sweeps));
    return true;
  };
  return session_->infer(infer);
}

void TileRunner::run_whole(const Tile& tile) {
  setup_.options.progress(name_);
  const Band& band = setup_.band;
  const TileGrids grids(band, setup_.sources.layout, tile.window);
  if (session_ && session_->extent() != grids.extent()) session_.reset();
  const bool with_helpers = !tile.core.empty() && band.has_helpers();
  const Stopwatch stopwatch;
  const TileEvidence evidence(band, grids, tile.window, setup_.sources, with_helpers);
  Totals own{.evidence_ms = stopwatch.ms()};
  within_memory([&] {
    // The log evidence is that of the band's own planes.
    if (!with_helpers || setup_.finds_log_evidence) own.summary = infer(grids, evidence, false);
    own.summary.log_evidence *= tile.sign;
    if (with_helpers) {
      Totals again{infer(grids, evidence, true)};
      again.summary.log_evidence = 0;
      own.add(again);
    }
    for (const Region& question : tile.core.empty() ? std::span<const Region>() : setup_.questions)
      own.log_none_on.push_back(log_none_on(band, grids, question, tile.core, earlier_cores_,
                                            [&](const Region& part) { return session_->ask(part); }));
  });
  totals_.add(own);
  if (!tile.core.empty()) write(tile, grids);
  session_->set_scorer(nullptr);  // It holds the tile's features.
}

void TileRunner::write(const Tile& tile, const TileGrids& grids) {
  const Band& band = setup_.band;
  // A session is for one thread at a time, so only the parse uses it from here on.
  std::vector<std::span<const float>> marginals;
  for (const int plane : band.planes) marginals.push_back(session_->marginal(plane));
  setup_.sources.parallel_for(1 + marginals.size(), [&](std::size_t job) {
    if (job == 0) {
      ParseOptions parse = setup_.options.parse;
      parse.origins = grids.origins();
      store_objects(objects_, session_->parse(parse), band, setup_.sources.layout, tile.core, setup_.tolerances,
                    runs_++);
    } else if (const int plane = band.planes[job - 1]; band.owns(plane)) {
      setup_.marginals.write(plane, grids.points_of(plane, tile.core), grids.points(plane), marginals[job - 1]);
    }
  });
  earlier_cores_.push_back(tile.core);
}

}  // namespace sg::tiles
