#include "runtime/data_models/windows/sightings.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/data_models/pinned.h"
#include "runtime/grammar/pose.h"
#include "runtime/support/error.h"

namespace sg::windows {
namespace {

/// A box gives the size even of a symbol that declares none: its scale is then the box's width.
std::vector<Label> with_scales(const Grammar& grammar, std::vector<Label> labels) {
  for (Label& label : labels) {
    const Symbol& symbol = grammar.symbols[label.symbol];
    const auto scale = std::ranges::find(symbol.attributes, Attribute::Kind::Scale, &Attribute::kind);
    if (!label.box || !symbol.box.empty() || scale == symbol.attributes.end()) continue;
    label.attributes.resize(symbol.attributes.size());
    std::optional<double>& size = label.attributes[scale - symbol.attributes.begin()];
    size = size.value_or((*label.box)[0]);
  }
  return labels;
}

}  // namespace

std::optional<int> mirror_symbol(Arguments& arguments) {
  if (!arguments.has("mirror")) return std::nullopt;
  const Model& model = arguments.model();
  const int own = model.planes[arguments.plane()].symbol;
  // Imported with `as`, both symbols have a prefix.
  const std::string& name = model.grammar->symbols[own].name;
  const auto other = find_symbol(*model.grammar, name.substr(0, name.rfind('.') + 1) + arguments.word("mirror"));
  if (other && model.symbols[*other].values == model.symbols[own].values) return other;
  arguments.refuse("mirror", "`mirror` must name a symbol with the same attributes",
                   fmt::format("name the symbol that looks like {} in a mirror, which may be itself", name));
  return std::nullopt;
}

std::vector<Sighting> sightings_in(const Dataset::Entry& entry, Training::Subject& subject,
                                   std::span<const Placement> planes) {
  const Model& model = subject.planes[0].model();
  const Symbol& symbol = model.grammar->symbols[subject.symbol];
  const std::optional<int> mirror = mirror_symbol(subject.planes[0]);
  std::vector<Sighting> sightings;
  for (const auto& [label, choices] : pin_labels(model, with_scales(*model.grammar, entry.labels))) {
    if (label.symbol != subject.symbol && label.symbol != mirror) continue;
    // An angle or a side that the label leaves open is 0. Where it leaves a few sizes open, take the middle one.
    const int first = model.symbols[label.symbol].first;
    const Placement& upright = planes[choices[0] - first];
    std::vector<int> alike;
    for (const int choice : choices)
      if (planes[choice - first].angle == upright.angle && planes[choice - first].mirrored == upright.mirrored)
        alike.push_back(choice - first);
    if (planes[alike.back()].pitch > 2.01 * planes[alike[0]].pitch)
      throw Error(fmt::format(
          "{}: `{}` needs the size of each {}; label its scale, or the width and height of the object that it is in",
          entry.name, symbol.observation->model, symbol.name));
    const Point position{label.position[0], label.position[1]};
    if (label.symbol == subject.symbol) sightings.push_back({alike[alike.size() / 2], position, false, label.box});
    if (label.symbol == mirror) sightings.push_back({alike[alike.size() / 2], position, true, label.box});
  }
  return sightings;
}

}  // namespace sg::windows
