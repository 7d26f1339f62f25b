#pragma once

#include "runtime/tiles/marginal_files.h"
#include "runtime/tiles/tile_evidence.h"
#include "runtime/tiles/tiled_inference.h"

namespace sg::tiles {

/// What tiles add up to. They travel between ranks as numbers.
struct Totals {
  Summary summary{.converged = true};  ///< Its sweeps and residual are the largest of any tile.
  double evidence_ms = 0;
  std::vector<double> log_none_on;  ///< For each question.

  void add(const Totals& other);
  [[nodiscard]] std::vector<double> numbers() const;
  static Totals of(std::span<const double> numbers);
};

/// Runs the tiles of one band, and keeps its session while their size stays the same.
class TileRunner {
 public:
  struct Setup {
    const Band& band;
    Sources sources;
    std::span<const Given> givens;  ///< These regions have their blocks filled in.
    std::span<const Region> questions;
    const MarginalFiles& marginals;
    std::span<const double> tolerances;
    bool finds_log_evidence = true;
    const TiledOptions& options;
  };
  explicit TileRunner(const Setup& setup) : setup_(setup) {}

  /// Writes the marginals of the tile's core, and its objects to a file. The name is for progress.
  Totals run(const Tile& tile, std::vector<Area> earlier_cores, const std::filesystem::path& objects, std::string name);

 private:
  /// Evidence that needs wider numbers or damping takes more memory than was planned, and the tile is then cut again.
  void run_or_cut(const Tile& tile);
  /// Changes nothing but the session if it throws TooLarge.
  void run_whole(const Tile& tile);
  Summary infer(const TileGrids& grids, const TileEvidence& evidence, bool with_helpers);
  void write(const Tile& tile, const TileGrids& grids);

  const Setup& setup_;
  std::optional<Session> session_;
  // Of the current call of run().
  std::vector<Area> earlier_cores_;
  std::filesystem::path objects_;
  std::string name_;
  Totals totals_;
  int runs_ = 0;
};

}  // namespace sg::tiles
