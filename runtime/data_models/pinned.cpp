#include "runtime/data_models/pinned.h"

#include <algorithm>
#include <set>

#include "runtime/grammar/links.h"

namespace sg {
namespace {

std::set<int> planes_below(const Model& model, std::vector<int> open) {
  std::set<int> below;
  while (!open.empty()) {
    const Plane& plane = model.planes[open.back()];
    open.pop_back();
    for_each_slot(plane, [&](const Slot& slot, double) {
      for_each_target(slot, [&](const Patch&, const Patch::Target& target) {
        if (below.insert(target.plane).second) open.push_back(target.plane);
      });
    });
  }
  return below;
}

void narrow_parts(const Model& model, std::span<Pinned* const> object) {
  std::map<int, std::set<int>> planes_by_symbol;
  for (const Pinned* part : object)
    planes_by_symbol[part->label.symbol].insert(part->planes.begin(), part->planes.end());
  for (const auto& [symbol, planes] : planes_by_symbol) {
    const std::set<int> below = planes_below(model, {planes.begin(), planes.end()});
    const auto out_of_reach = [&](int plane) { return !below.contains(plane); };
    for (Pinned* part : object)
      if (part->label.symbol != symbol && !std::ranges::all_of(part->planes, out_of_reach))
        std::erase_if(part->planes, out_of_reach);
  }
}

}  // namespace

std::vector<Pinned> pin_labels(const Model& model, std::span<const Label> labels) {
  std::vector<Pinned> pinned;
  for (const Label& label : labels) pinned.push_back({label, planes_of(model, label)});
  std::map<int, std::vector<Pinned*>> objects;
  for (Pinned& part : pinned) objects[part.label.object].push_back(&part);
  for (const auto& [id, object] : objects)
    if (object.size() > 1 && std::ranges::any_of(object, [](const Pinned* part) { return part->planes.size() > 1; }))
      narrow_parts(model, object);
  return pinned;
}

}  // namespace sg
