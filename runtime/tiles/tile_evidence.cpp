#include "runtime/tiles/tile_evidence.h"

#include <fmt/core.h>

#include "runtime/data_models/log_ratios.h"
#include "runtime/data_models/piece_grid.h"
#include "runtime/tiles/pyramid.h"
#include "runtime/tiles/tile_scorer.h"

namespace sg::tiles {
namespace {

constexpr float strong = 30;

/// Near a cut, a brick without a root may lack the parents that explain it, and certainty would be impossible.
void soften(const Area& points, const Area& sheltered, std::span<float> log_ratios) {
  if (log_ratios.empty()) return;
  points.for_each_row([&](const Area::Point& at) {
    const Area safe = Area{at, {points.high[0], at[1] + 1, at[2] + 1}} & sheltered;
    for (int x = at[0]; x < points.high[0]; x++) {
      float& value = log_ratios[points.index(at) + (x - at[0])];
      if (value > strong && (safe.empty() || x < safe.low[0] || x >= safe.high[0])) value = strong;
    }
  });
}

bool has_parents(const Model& model, int plane) {
  for (const Symbol& symbol : model.grammar->symbols)
    for (const Rule& rule : symbol.rules)
      if (std::ranges::count(rule.children, model.planes[plane].symbol, &Child::symbol) > 0) return true;
  return false;
}

}  // namespace

TileEvidence::TileEvidence(const Band& band, const TileGrids& grids, const Area& window, const Sources& sources,
                           bool with_helpers)
    : band_(band), grids_(grids), sources_(sources), planes_(band.roles.size()) {
  std::ranges::copy_if(band.planes, std::back_inserter(wanted_),
                       [&](int plane) { return with_helpers || band.owns(plane); });
  for (const EvidenceFile& file : sources.files) add_file(file);
  for (const Band::Look& look : band.looks) add_image(look, window);
  for (const int plane : wanted_) mend_edges(plane);
  for (auto& [symbol, positions] : positions_) {
    const int plane = band.model->symbols[symbol].first;
    soften(grids.points(plane, positions.step), grids.sheltered(plane, positions.step), positions.values);
  }
}

void TileEvidence::add(int symbol, const Area& from, std::span<const float> log_ratios, const Area& to,
                       std::vector<float>& sum) const {
  std::vector<float> placed(to.count(), NAN);
  copy_common(from, log_ratios, to, placed);
  if (sum.empty()) {
    sum = std::move(placed);
  } else {
    add_log_ratios(sum, placed, band_.model->grammar->symbols[symbol]);
  }
}

void TileEvidence::add_file(const EvidenceFile& file) {
  const Model& model = *band_.model;
  const auto add_layer = [&](const StoredArray& array, std::int64_t layer, int plane, double step,
                             std::vector<float>& sum) {
    if (!std::ranges::binary_search(wanted_, plane)) return;
    const Area points = grids_.points(plane, step);
    const Area stored =
        points & points_in({.high = sources_.layout.size}, step, model.planes[plane].axes, sources_.layout);
    std::vector<float> values(stored.count());
    array.read(layer, stored, values);
    add(file.symbol, stored, values, points, sum);
  };
  for (std::size_t entry = 0; entry < file.shape.planes.size(); entry++)
    for (std::int64_t layer = 0; const int plane : file.shape.planes[entry])
      add_layer(file.arrays[entry], layer++, plane, model.planes[plane].step, planes_[plane]);
  const int first = model.symbols[file.symbol].first;
  if (!file.shape.position_step || !std::ranges::binary_search(wanted_, first)) return;
  SymbolEvidence::Positions& positions =
      positions_.try_emplace(file.symbol, SymbolEvidence::Positions{*file.shape.position_step}).first->second;
  if (positions.step != file.shape.position_step)
    throw Error(fmt::format("two arrays about the positions of {} must have one shape",
                            model.grammar->symbols[file.symbol].name));
  add_layer(file.arrays[0], 0, first, positions.step, positions.values);
}

void TileEvidence::add_image(const Band::Look& look, const Area& window) {
  std::vector<int> planes;
  std::ranges::set_intersection(look.planes, wanted_, std::back_inserter(planes));
  if (planes.empty()) return;
  const ImageLayout& whole = sources_.layout;
  const Area samples = look.samples_for(window, whole);
  const Image image = sources_.image->piece(halved(samples, band_.halvings));
  Piece piece{.statistics = sources_.statistics};
  for (int axis = 0; axis < 3; axis++) piece.origin[axis] = samples.low[axis] * whole.spacing[axis];
  FeatureCache features(image.view(), &piece);
  score_only_some_planes(features);
  const auto points_of = [&](int plane) {
    const Plane& own = sources_.model.planes[plane];
    const Grid grid = grid_in(features, own);
    Area points = points_in(samples, own.step, own.axes, whole);
    for (int axis = 0; axis < 3; axis++) points.high[axis] = points.low[axis] + grid.size[axis];
    return points;
  };
  sources_.parallel_for(planes.size(), [&](std::size_t index) {
    const int plane = planes[index];
    std::vector<float> log_ratios(points_of(plane).count());
    sources_.observer.score(features, plane, log_ratios);
    add(band_.model->planes[plane].symbol, points_of(plane), log_ratios, grids_.points(plane), planes_[plane]);
  });
  if (!look.scores_parses) return;
  std::vector<TileScorer::Points> points(planes_.size());
  for (int plane = 0; plane < std::ssize(points); plane++) points[plane] = {points_of(plane), grids_.points(plane)};
  scorer_ =
      std::make_shared<TileScorer>(sources_.observer.scorer(features), sources_.model, std::move(points), piece.origin);
}

void TileEvidence::mend_edges(int plane) {
  const Plane& own = band_.model->planes[plane];
  const Area& points = grids_.points(plane);
  std::vector<float>& log_ratios = planes_[plane];
  if (own.root == 0) soften(points, grids_.sheltered(plane, own.step), log_ratios);
  const Area real = grids_.points_of(plane, {.high = sources_.layout.size});
  if (real == points) return;
  // Bricks past the image's end do not exist. To a parent, that is the same as a child that nothing is known about.
  const bool off = own.root < 1 && !has_parents(*band_.model, plane);
  if (log_ratios.empty() && !off) return;
  log_ratios.resize(points.count(), NAN);
  points.for_each_row([&](const Area::Point& at) {
    const Area kept = Area{at, {points.high[0], at[1] + 1, at[2] + 1}} & real;
    const auto row = std::span(log_ratios).subspan(points.index(at), points.length(0));
    std::ranges::fill(row.subspan(kept.count()), off ? -INFINITY : NAN);
  });
}

void TileEvidence::hand_to(Session& session, bool with_helpers) const {
  session.set_scorer(scorer_);
  const auto handed = [&](int plane, std::span<const float> values) {
    return with_helpers || band_.owns(plane) ? values : std::span<const float>();
  };
  for (const int plane : band_.planes) session.set_evidence(plane, handed(plane, planes_[plane]));
  for (int symbol = 0; symbol < std::ssize(band_.model->symbols); symbol++) session.set_position_evidence(symbol, {});
  for (const auto& [symbol, positions] : positions_)
    session.set_position_evidence(symbol, handed(band_.model->symbols[symbol].first, positions.values), positions.step);
}

}  // namespace sg::tiles
