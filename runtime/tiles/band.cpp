#include "runtime/tiles/band.h"

#include <fmt/core.h>

#include <set>

#include "runtime/tiles/workload.h"

namespace sg::tiles {
namespace {

using Role = Band::Role;

constexpr double small_reach = 32;  ///< In samples. Below it, margins cost too little to tell apart.
constexpr double fringe_scales = 1.5;
constexpr double shrinking = 0x1p40;  ///< A power of 2 keeps the ratios of a family's steps exact.

double widest(const Family& family, const ImageLayout& image) {
  double most = small_reach;
  for (int axis = 0; axis < 3; axis++)
    if (image.size[axis] > 1) most = std::max(most, (family.reach[axis] + family.chain[axis]) / image.spacing[axis]);
  return most;
}

/// For each plane, the ratio to the nearest scale of its symbol that is on the other side of the band's border.
std::vector<double> distances_to_border(const Model& model, const std::vector<bool>& owned) {
  std::vector<double> distances(owned.size(), Needs::unbounded);
  for (const SymbolPlanes& symbol : model.symbols) {
    std::array<std::set<double>, 2> scales;
    for (int plane = symbol.first; plane < symbol.first + symbol.count; plane++)
      scales[owned[plane] ? 1 : 0].insert(frame_of(model, plane).scale);
    for (int plane = symbol.first; plane < symbol.first + symbol.count; plane++) {
      const double own = frame_of(model, plane).scale;
      for (const double other : scales[owned[plane] ? 0 : 1])
        distances[plane] = std::min(distances[plane], ratio_between(own, other));
    }
  }
  return distances;
}

void note_needs(Band& band, const Observer& observer, const ImageLayout& image) {
  constexpr int scoring = -1;
  std::map<int, Band::Look> by_halvings;
  for (const int plane : band.planes) {
    if (!observer.observes(plane)) continue;
    const Needs needs = observer.data_model(plane).needs(image);
    if (const Symbol& symbol = band.model->grammar->symbols[band.model->planes[plane].symbol]; std::isinf(needs.reach))
      throw Error(fmt::format("`observe {} ~ {}` needs the whole image", symbol.name, symbol.observation->model));
    Band::Look& look = by_halvings[needs.scores_parses ? scoring : needs.halvings];
    band.halvings =
        by_halvings.size() == 1 && look.planes.empty() ? needs.halvings : std::min(band.halvings, needs.halvings);
    look.alignment = std::max(look.alignment, 1 << std::min(needs.halvings + 2, 30));
    look.scores_parses = needs.scores_parses;
    look.planes.push_back(plane);
    // A tile's grids start and end on their own points.
    look.reach = std::max(look.reach, needs.reach + (2 * band.periods[plane]));
  }
  for (auto& [halvings, look] : by_halvings) {
    look.feature_bytes = feature_bytes(observer, look.planes, image);
    band.looks.push_back(std::move(look));
  }
}

Band band_of(const Model& model, std::span<const Family> all, std::span<const Family> own) {
  Band band{.roles = std::vector(model.planes.size(), Role::Absent), .periods = std::vector(model.planes.size(), 1.0)};
  std::vector<bool> owned(model.planes.size());
  band.own.period = 0;
  for (const Family& family : own) {
    for (const int plane : family.planes) owned[plane] = true;
    band.own.period = std::max(band.own.period, family.period);
    band.own.aligned &= family.aligned;
    for (const auto distance : {&Family::reach, &Family::stride, &Family::chain})
      for (int axis = 0; axis < 3; axis++)
        (band.own.*distance)[axis] = std::max((band.own.*distance)[axis], (family.*distance)[axis]);
  }
  const std::vector<double> distances = distances_to_border(model, owned);
  const auto takes_part = [&](int plane) { return owned[plane] || distances[plane] <= nearby_scales; };
  auto shrunk = std::make_shared<Model>(model);
  for (const Family& family : all) {
    const bool present = std::ranges::any_of(family.planes, takes_part);
    for (const int plane : family.planes) {
      if (!present) {
        shrunk->planes[plane].step *= shrinking;
        shrunk->planes[plane].root = 0;
        continue;
      }
      band.planes.push_back(plane);
      band.periods[plane] = family.period;
      band.roles[plane] = distances[plane] <= fringe_scales ? Role::Fringe : Role::Helper;
      if (owned[plane]) band.roles[plane] = distances[plane] <= nearby_scales ? Role::Edge : Role::Inner;
    }
  }
  std::ranges::sort(band.planes);
  band.model = std::move(shrunk);
  return band;
}

}  // namespace

Area Band::Look::samples_for(const Area& window, const ImageLayout& image) const {
  Area area;
  for (int axis = 0; axis < 3; axis++) {
    const double margin = std::ceil(reach / image.spacing[axis]) + 1;
    area.low[axis] = static_cast<int>(std::max(window.low[axis] - margin, 0.0)) / alignment * alignment;
    area.high[axis] = std::min(round_up(window.high[axis] + margin, alignment), image.size[axis]);
  }
  return area;
}

std::vector<Band> bands_of(const std::shared_ptr<const Model>& model, std::vector<Family> families,
                           const Observer* observer, const ImageLayout& image, double reach_ratio) {
  const auto width = [&](const Family& family) { return widest(family, image); };
  std::ranges::stable_sort(families, {}, width);
  std::vector<Band> bands;
  for (auto first = families.begin(); first != families.end();) {
    const auto end = std::ranges::upper_bound(families, reach_ratio * width(*first), {}, width);
    bands.push_back(band_of(*model, families, {first, end}));
    if (observer != nullptr) note_needs(bands.back(), *observer, image);
    first = end;
  }
  return bands;
}

}  // namespace sg::tiles
