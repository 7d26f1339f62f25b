#include "tests/oracle/generator/intended_slots.h"

#include <algorithm>

#include "tests/oracle/generator/geometry.h"

namespace sg::oracle {
namespace {

using Slots = std::vector<IntendedSlot>;
using Combinations = std::vector<std::pair<Levels, double>>;

Combinations extend(const Combinations& so_far, Kind kind, const std::map<int, double>& options) {
  Combinations longer;
  for (auto [levels, probability] : so_far) {
    for (const auto& [level, share] : options) {
      levels[kind] = level;
      longer.emplace_back(levels, probability * share);
    }
  }
  return longer;
}

Slots child_slots(const Sketch& sketch, const std::vector<IntendedPlane>& planes, int parent,
                  const ChildSketch& child) {
  const Levels& own = planes[parent].levels;
  const SymbolSketch& symbol = sketch.symbols[child.symbol];
  const bool anywhere = child.place.kind == Place::Kind::Anywhere;
  Combinations combinations{{{}, 1}};
  for (const auto& [kind, value] : child.values) combinations = extend(combinations, kind, value.at(own));

  Slots slots;
  double out_of_range = 0;
  for (const auto& [levels, probability] : combinations) {
    const auto found = std::ranges::find_if(
        planes, [&](const auto& one) { return one.symbol == child.symbol && one.levels == levels; });
    if (found == planes.end()) {
      out_of_range += probability;
      continue;
    }
    const auto plane = static_cast<int>(found - planes.begin());
    const auto parts = anywhere ? std::vector<std::map<Offset, double>>{{{Offset{}, 1}}}
                                : landings(child.place, sketch.palette, own, symbol.axes, symbol.step.at(levels));
    slots.resize(parts.size(), {.keep = child.keep.at(own), .anywhere = anywhere});
    for (std::size_t part = 0; part < parts.size(); part++) {
      for (const auto& [offset, share] : parts[part]) {
        const bool itself = !anywhere && plane == parent && offset == Offset{};
        (itself ? slots[part].absent : slots[part].poses[{plane, offset}]) += probability * share;
      }
    }
  }
  for (IntendedSlot& slot : slots) slot.absent += out_of_range;
  std::erase_if(slots, [](const IntendedSlot& slot) { return slot.poses.empty(); });
  return slots;
}

/// Children that name the same single brick are one child.
void add_merged(Slots& slots, const IntendedSlot& slot) {
  const auto single = [](const IntendedSlot& one) { return !one.anywhere && one.poses.size() == 1; };
  const auto same = std::ranges::find_if(slots, [&](const IntendedSlot& other) {
    return single(slot) && single(other) && slot.poses.begin()->first == other.poses.begin()->first;
  });
  if (same == slots.end()) {
    slots.push_back(slot);
    return;
  }
  const double one = same->keep * same->poses.begin()->second;
  const double other = slot.keep * slot.poses.begin()->second;
  const bool sure = (same->keep == 1 && same->absent == 0) || (slot.keep == 1 && slot.absent == 0);
  *same = {.poses = {{slot.poses.begin()->first, 1}}, .keep = sure ? 1 : one + other * (1 - one)};
}

bool identical(const IntendedSlot& a, const IntendedSlot& b) {
  const auto close = [](double x, double y) { return std::abs(x - y) <= 1e-12 * std::max(x, y); };
  return a.anywhere == b.anywhere && close(a.keep, b.keep) &&
         std::ranges::equal(a.poses, b.poses, [&](const auto& x, const auto& y) {
           return x.first == y.first && close(x.second, y.second);
         });
}

/// A child that is identical in all of a brick's rules is one slot.
void hoist(IntendedPlane& plane) {
  for (const IntendedSlot& slot : Slots(plane.rules.front().slots)) {
    const auto find = [&](IntendedRule& rule) {
      return std::ranges::find_if(rule.slots, [&](const IntendedSlot& other) { return identical(slot, other); });
    };
    if (std::ranges::any_of(plane.rules, [&](IntendedRule& rule) { return find(rule) == rule.slots.end(); })) continue;
    for (IntendedRule& rule : plane.rules) rule.slots.erase(find(rule));
    plane.shared.push_back(slot);
  }
}

void expand(const Sketch& sketch, std::vector<IntendedPlane>& planes, int index) {
  IntendedPlane& plane = planes[index];
  const std::vector<RuleSketch>& rules = sketch.symbols[plane.symbol].rules;
  double total = 0;
  for (int rule = 0; rule < std::ssize(rules); rule++) {
    if (!rules[rule].when.at(plane.levels)) continue;
    IntendedRule& added = plane.rules.emplace_back(IntendedRule{rule, rules[rule].probability.at(plane.levels)});
    total += added.probability;
    for (const ChildSketch& child : rules[rule].children)
      for (const IntendedSlot& slot : child_slots(sketch, planes, index, child)) add_merged(added.slots, slot);
  }
  for (IntendedRule& rule : plane.rules) rule.probability /= total;
  if (!plane.rules.empty()) hoist(plane);
}

}  // namespace

std::vector<IntendedPlane> intended_planes(const Sketch& sketch) {
  std::vector<IntendedPlane> planes;
  for (int symbol = 0; symbol < std::ssize(sketch.symbols); symbol++) {
    Combinations combinations{{{}, 1}};
    for (const auto& [kind, range] : sketch.symbols[symbol].attributes) {
      std::map<int, double> all;
      for (int level = range.low; level <= range.high; level++) all[level] = 1;
      combinations = extend(combinations, kind, all);
    }
    for (const auto& combination : combinations) planes.push_back({symbol, combination.first});
  }
  for (int plane = 0; plane < std::ssize(planes); plane++) expand(sketch, planes, plane);
  return planes;
}

}  // namespace sg::oracle
