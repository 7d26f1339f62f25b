#pragma once

#include <filesystem>
#include <set>

#include "runtime/io/image_file.h"
#include "runtime/io/results.h"
#include "runtime/scenes/parse.h"
#include "runtime/scenes/region.h"
#include "runtime/support/ranks.h"

namespace sg {

class Observer;

/// Inference on one image that need not fit in memory.
struct TiledJob {
  std::shared_ptr<const Model> model;
  const Observer& observer;
  std::filesystem::path image;  ///< Empty: no data model runs, and `layout` stands in.
  ImageOptions image_options;
  ImageLayout layout;
  std::vector<std::pair<int, std::filesystem::path>> evidence;  ///< Each file with its symbol.
  std::span<const Given> givens;
  std::span<const Region> questions;
  std::filesystem::path output;            ///< A folder that every rank can reach.
  std::set<std::filesystem::path> inputs;  ///< As for StagedFolder::commit.
};

struct TiledOptions {
  std::shared_ptr<KernelSource> kernels;
  /// The memory limit is for the whole process. Without one, the ranks share most of a machine's.
  EngineOptions engine{thread_pool()};
  InferOptions infer;
  ParseOptions parse;
  /// How far chains such as curves are followed past a tile, in the grammar's units. Unset: from their mean length.
  std::optional<double> overlap;
  std::shared_ptr<const Ranks> ranks = one_rank();
  /// Called often, with words such as "tile 3 of 64". It may throw Cancelled.
  std::function<void(std::string_view status)> progress = [](std::string_view) {};
  /// Each warning comes on one rank.
  std::function<void(std::string_view message)> warn = [](std::string_view) {};
};

struct TiledResult {
  RunReport report;                  ///< Its log evidence is NaN where finding it would double the work.
  std::vector<std::int64_t> counts;  ///< Of objects, by symbol; on the first rank.
};

/// Works through overlapping tiles and writes what write_posterior does, with the pictures reduced and each symbol's
/// at full size as a tiled TIFF. Every rank must call it. Throws Error or Cancelled on all of them, and the output
/// folder is then as it was.
TiledResult infer_in_tiles(const TiledJob& job, const TiledOptions& options);

}  // namespace sg
