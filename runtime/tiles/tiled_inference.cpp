#include "runtime/tiles/tiled_inference.h"

#include <fmt/core.h>

#include <numeric>

#include "runtime/inference/footprint.h"
#include "runtime/io/pictures/overlay.h"
#include "runtime/io/png.h"
#include "runtime/io/staged_folder.h"
#include "runtime/tiles/object_list.h"
#include "runtime/tiles/pyramid.h"
#include "runtime/tiles/survey.h"
#include "runtime/tiles/symbol_pictures.h"
#include "runtime/tiles/tile_regions.h"
#include "runtime/tiles/tile_runner.h"

namespace sg::tiles {
namespace {

namespace fs = std::filesystem;

/// Runs the work on every rank. If it throws on one, all throw.
void on_every_rank(const Ranks& ranks, const std::function<void()>& work) {
  sum_items(ranks, ranks.count(), [&](std::size_t) {
    work();
    return std::vector<double>();
  });
}

fs::path from_first_rank(const Ranks& ranks, const std::function<fs::path()>& make) {
  const std::vector<double> characters = sum_items(ranks, 1, [&](std::size_t) {
    const std::string text = make();
    return std::vector<double>(text.begin(), text.end());
  });
  return std::string(characters.begin(), characters.end());
}

/// All ranks must make the same plan, whatever their machines have.
double common_limit(const TiledOptions& options) {
  if (options.engine.memory_limit > 0) return static_cast<double>(options.engine.memory_limit);
  double least = Needs::unbounded;
  const int count = options.ranks->count();
  share_items(
      *options.ranks, count, [](std::size_t) { return std::vector{static_cast<double>(bp::default_memory_limit())}; },
      [&](std::size_t, std::span<const double> own) { least = std::min(least, own[0]); });
  return least / count;
}

class Job {
 public:
  Job(const TiledJob& job, const TiledOptions& options)
      : job_(job), options_(options), model_(*job.model), ranks_(*options.ranks), budget_{common_limit(options)} {}

  TiledResult run() {
    results_ = from_first_rank(ranks_, [&] { return folder_.emplace(job_.output).file("summary.json").parent_path(); });
    scratch_ = from_first_rank(ranks_, [&] { return folder_->scratch(); });
    on_every_rank(ranks_, [&] { open(); });
    const MarginalFiles marginals(model_, layout_.extent(), results_, scratch_);
    on_first_rank(ranks_, [&] {
      marginals.create();
      for (const std::string& warning : plan_.warnings) options_.warn(warning);
    });
    if (pyramid_) survey_ = survey_image(pyramid_->level(0, {}), job_, options_, budget_);
    TiledResult result{run_tiles(marginals)};
    pyramid_.reset();
    on_first_rank(ranks_, [&] { finish(marginals, result); });
    return result;
  }

 private:
  [[nodiscard]] Pulse pulse(std::string status) const {
    return [this, text = std::move(status)] { options_.progress(text); };
  }

  /// Plans before any file is unpacked, so that work which cannot be done is refused at once.
  void open() {
    if (!exists(scratch_))
      throw Error(fmt::format("rank {} cannot reach {}; the ranks must share the output folder", ranks_.rank(),
                              job_.output.string()));
    if (job_.image.empty()) {
      plan(job_.layout);
    } else {
      ImageOptions image_options = job_.image_options;
      image_options.admit = [&](const ImageLayout& layout) {
        with_file_named("use", job_.image, [&] { plan(layout); });
      };
      std::unique_ptr<ImageSource> image = open_image(job_.image, image_options, scratch_, pulse("decoding"));
      budget_.held = image->held_bytes;
      if (budget_.held > 0) image_options.admit(image->layout);
      pyramid_.emplace(std::move(image), scratch_ / fmt::format("halved-{}.npy", ranks_.rank()), budget_.spare());
    }
    for (EvidenceFile& file : files_) file.open(position_axes(*model_.grammar), scratch_, pulse("unpacking evidence"));
  }

  void plan(const ImageLayout& layout) {
    layout_ = layout;
    givens_.assign(job_.givens.begin(), job_.givens.end());
    questions_.assign(job_.questions.begin(), job_.questions.end());
    for (Given& given : givens_) given.region.blocks = blocks_of(model_, layout.extent(), given.region);
    for (Region& question : questions_) question.blocks = blocks_of(model_, layout.extent(), question);
    std::vector<Tie> ties = ties_of(givens_);
    std::vector<int> symbols;
    files_.clear();
    for (const auto& [symbol, path] : job_.evidence) {
      symbols.push_back(symbol);
      const std::optional<double> step = files_.emplace_back(path, model_, symbol, layout).shape.position_step;
      if (!step) continue;
      std::vector<int> planes(model_.symbols[symbol].count);
      std::iota(planes.begin(), planes.end(), model_.symbols[symbol].first);
      ties.push_back({.planes = planes, .step = *step});
    }
    const bool has_image = !job_.image.empty();
    plan_ = plan_tiles(job_.model, has_image ? &job_.observer : nullptr,
                       {layout, has_image, symbols, givens_, questions_}, ties, budget_, options_.overlap);
  }

  RunReport run_tiles(const MarginalFiles& marginals) {
    const Area whole{.high = layout_.size};
    std::vector<std::vector<Tile>> tiles;
    RunReport report;
    std::size_t all = 0;
    for (const Band& band : plan_.bands) {
      std::vector<Tile>& own = tiles.emplace_back(band.cut.tiles_of({whole, whole}));
      if (!plan_.finds_log_evidence) std::erase_if(own, [](const Tile& tile) { return tile.core.empty(); });
      report.tiles += std::ranges::count_if(own, [](const Tile& tile) { return !tile.core.empty(); });
      all += own.size();
    }
    Totals totals{.log_none_on = std::vector(questions_.size(), 0.0)};
    for (std::size_t band = 0; band < tiles.size(); band++)
      totals.add(run_band(plan_.bands[band], tiles[band], marginals, all));
    report.summary = totals.summary;
    report.evidence_ms = totals.evidence_ms;
    if (!plan_.finds_log_evidence) report.summary.log_evidence = NAN;
    for (std::size_t i = 0; i < questions_.size(); i++)
      report.answers.push_back({questions_[i].text, 0 - std::expm1(totals.log_none_on[i])});
    for (int axis = 0; axis < position_axes(*model_.grammar); axis++)
      report.overlap.push_back(plan_.bands[0].cut.margin[axis] * layout_.spacing[axis]);
    return report;
  }

  Totals run_band(const Band& band, std::span<const Tile> tiles, const MarginalFiles& marginals, std::size_t all) {
    ImageSource* image = nullptr;
    if (pyramid_) on_every_rank(ranks_, [&] { image = &pyramid_->level(band.halvings, pulse("halving the image")); });
    const std::vector<double> tolerances = tolerances_of(model_);
    const TileRunner::Setup setup{
        band,
        {model_, job_.observer, layout_, image, survey_.statistics, files_, options_.engine.parallel_for},
        givens_,
        questions_,
        marginals,
        tolerances,
        plan_.finds_log_evidence,
        options_};
    TileRunner runner(setup);
    const std::size_t first = object_files_.size();
    for (std::size_t i = 0; i < tiles.size(); i++)
      object_files_.push_back(scratch_ / fmt::format("objects-{}", first + i));
    const auto run_tile = [&](std::size_t index) {
      std::vector<Area> earlier_cores;
      for (const Tile& earlier : tiles.first(questions_.empty() ? 0 : index))
        if (!(earlier.core & tiles[index].window).empty()) earlier_cores.push_back(earlier.core);
      const std::string name = fmt::format("piece {} of {}", first + index + 1, all);
      return runner.run(tiles[index], std::move(earlier_cores), object_files_[first + index], name).numbers();
    };
    Totals totals;
    share_items(ranks_, tiles.size(), run_tile,
                [&](std::size_t, std::span<const double> numbers) { totals.add(Totals::of(numbers)); });
    return totals;
  }

  void finish(const MarginalFiles& marginals, TiledResult& result) {
    for (int symbol = 0; symbol < std::ssize(model_.symbols); symbol++) {
      const std::string& name = model_.grammar->symbols[symbol].name;
      write_symbol_pictures(results_ / name, model_, symbol, layout_, marginals, budget_.picture_values(),
                            pulse("drawing " + name));
      marginals.pack(symbol, pulse("packing " + name));
    }
    const ObjectList objects(model_, object_files_, pulse("listing the objects"));
    write_objects(results_ / "objects.json", model_, objects.in_order(budget_.spare() / 2));
    if (job_.image.empty())
      survey_.reduced.layout = reduced(layout_, reduction(layout_.size, budget_.picture_values()));
    write_png(results_ / overlay_name(*model_.grammar),
              overlay_picture(model_, survey_.reduced.view(), objects.each()));
    write_summary(results_ / "summary.json", result.report);
    result.counts = objects.counts();
    options_.progress("finishing");
    folder_->commit(job_.inputs);
  }

  const TiledJob& job_;
  const TiledOptions& options_;
  const Model& model_;
  const Ranks& ranks_;
  Budget budget_;
  std::optional<StagedFolder> folder_;  ///< On the first rank.
  fs::path results_, scratch_;
  ImageLayout layout_;
  std::vector<Given> givens_;
  std::vector<Region> questions_;
  std::vector<EvidenceFile> files_;
  Plan plan_;
  std::optional<Pyramid> pyramid_;
  Survey survey_;
  std::vector<fs::path> object_files_;
};

}  // namespace
}  // namespace sg::tiles

sg::TiledResult sg::infer_in_tiles(const TiledJob& job, const TiledOptions& options) {
  return tiles::Job(job, options).run();
}
