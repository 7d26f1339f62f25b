#include "runtime/data_models/weberized/sites.h"

#include <algorithm>
#include <cmath>

#include "runtime/data_models/pinned.h"
#include "runtime/data_models/weberized/stencil_shape.h"
#include "runtime/data_models/windows/sightings.h"
#include "runtime/grammar/links.h"
#include "runtime/grammar/pose.h"

namespace sg::weberized {

using namespace windows;

/// A brick of a labelled object.
struct SiteFinder::Stance {
  int plane = 0;
  /// From offsets in the plane's own pose to the image. It makes up for a label that lies between two sizes, and
  /// may reflect.
  Lattice frame;
  double weight = 1;
  const Stencil* stencil = nullptr;  ///< If its place is uncertain.
  Offset middle{};                   ///< The tap that the frame starts at.

  [[nodiscard]] Point turn(const Point& step) const {
    return Lattice{{}, frame.across, frame.down}.at(step[0], step[1]);
  }
};

namespace {

/// A label much smaller than any pose would be a blurred example.
constexpr double least_zoom = 0.7;
constexpr int most_parts = 64;

std::vector<Shift> shifts_of(const Stencil& stencil, const Offset& middle, double step, const Lattice& lattice) {
  std::map<std::pair<int, int>, double> near;
  for (const auto& [offset, probability] : stencil.taps) {
    const auto [x, y] = lattice.locate({(offset[0] - middle[0]) * step, (offset[1] - middle[1]) * step});
    if (std::max(std::abs(x), std::abs(y)) < SiteFinder::most_play + 0.5)
      near[{std::lround(x), std::lround(y)}] += probability;
  }
  std::vector<Shift> shifts;
  shifts.reserve(near.size());
  for (const auto& [at, probability] : near) shifts.push_back({at.first, at.second, std::max(probability, 1e-30)});
  return shifts;
}

}  // namespace

SiteFinder::SiteFinder(Training& training)
    : training_(training), recursions_(recursion_groups(*training.model.grammar)) {
  for (Training::Subject& subject : training.subjects)
    for (Arguments& arguments : subject.planes) designs_.emplace(arguments.plane(), arguments);
}

std::optional<SiteFinder::Stance> SiteFinder::stance_of(int plane, const Point& position,
                                                        const std::optional<std::array<double, 2>>& box,
                                                        bool reflected) const {
  const Model& model = training_.model;
  const std::vector<Expression>& declared = model.grammar->symbols[model.planes[plane].symbol].box;
  const std::vector<Attribute>& attributes = model.grammar->symbols[model.planes[plane].symbol].attributes;
  double zoom = 1;
  if (box && !declared.empty() && std::ranges::count(attributes, Attribute::Kind::Scale, &Attribute::kind) > 0) {
    const int longer = evaluate(model, plane, declared[1]) >= evaluate(model, plane, declared[0]) ? 1 : 0;
    zoom = (*box)[longer] / evaluate(model, plane, declared[longer]);
  }
  if (!(zoom >= least_zoom) || !std::isfinite(zoom)) return std::nullopt;
  // Reflecting the frame's x is reflecting the image's, and then turning by twice the frame's angle.
  Lattice frame = Placement{zoom, reflected ? 2 * frame_of(model, plane).angle : 0, reflected}.lattice();
  frame.origin = position;
  return Stance{plane, frame};
}

void SiteFinder::add(const Stance& stance, int label, std::vector<Site>& sites, int& room) const {
  const Model& model = training_.model;
  const Plane& plane = model.planes[stance.plane];
  if (const auto own = designs_.find(stance.plane); own != designs_.end()) {
    const Lattice cells = own->second.placement.lattice();
    Site& site = sites.emplace_back(Site{
        stance.plane, label, {stance.frame.origin, stance.turn(cells.across), stance.turn(cells.down)}, stance.weight});
    if (stance.stencil != nullptr) site.shifts = shifts_of(*stance.stencil, stance.middle, plane.step, cells);
  }
  for_each_slot(plane, [&](const Slot& slot, double probability) {
    const int symbol = symbol_of(model, slot);
    if (std::ranges::binary_search(training_.dataset.labelled, symbol) ||
        recursions_[symbol] == recursions_[plane.symbol])
      return;
    const Patch* best = nullptr;
    Patch::Target likeliest;
    for_each_target(slot, [&](const Patch& patch, const Patch::Target& target) {
      if (patch.stencil->anywhere || target.probability <= likeliest.probability) return;
      best = &patch;
      likeliest = target;
    });
    const double weight = stance.weight * probability * slot.keep;
    if (best == nullptr || weight <= 0 || room-- <= 0) return;
    Stance child{likeliest.plane, stance.frame, weight, best->stencil.get(), middle_tap(*best->stencil)};
    const double step = model.planes[child.plane].step;
    child.frame.origin = stance.frame.at(child.middle[0] * step, child.middle[1] * step);
    add(child, label, sites, room);
  });
}

std::vector<Site> SiteFinder::sites(std::size_t entry) const {
  const Model& model = training_.model;
  const Dataset::Entry& source = training_.dataset.entries[entry];
  std::vector<Site> sites;
  std::map<Point, int> numbers;
  const auto take = [&](int plane, const Point& position, const std::optional<std::array<double, 2>>& box,
                        bool reflected) {
    int room = most_parts;
    if (const std::optional<Stance> stance = stance_of(plane, position, box, reflected))
      add(*stance, numbers.emplace(position, numbers.size()).first->second, sites, room);
  };
  for (Training::Subject& subject : training_.subjects) {
    std::vector<Placement> placements;
    for (const Arguments& arguments : subject.planes) placements.push_back(design(arguments.plane()).placement);
    for (const Sighting& sighting : sightings_in(source, subject, placements))
      take(model.symbols[subject.symbol].first + sighting.plane, sighting.position, sighting.box, sighting.reflected);
  }
  // An object that this model does not observe may still have parts that it does.
  for (const auto& [label, planes] : pin_labels(model, source.labels)) {
    if (designs_.contains(planes[0])) continue;
    std::vector<int> upright = planes;
    std::erase_if(upright, [&, first = frame_of(model, planes[0])](int plane) {
      return frame_of(model, plane).axes != first.axes;
    });
    if (frame_of(model, upright.back()).scale <= 2.01 * frame_of(model, upright[0]).scale)
      take(upright[upright.size() / 2], {label.position[0], label.position[1]}, label.box, false);
  }
  return sites;
}

}  // namespace sg::weberized
