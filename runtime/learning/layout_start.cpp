#include "runtime/learning/layout_start.h"

#include <numeric>

#include "runtime/learning/spread.h"

namespace sg::em {
namespace {

/// Matching and fitting take turns, since two children of one symbol are told apart by where they are expected.
constexpr int rounds = 4;

/// A labelled part taken for one child of a labelled parent.
struct Match {
  int plane = 0;
  const Slot* slot = nullptr;
  const Pinned* part = nullptr;
  double step = 1;
  Offset offset{};
  double distance = 0;
};
using Matches = std::vector<Match>;

std::optional<Match> match(const Model& now, int plane, const Slot& slot, const Pinned& parent, const Pinned& part) {
  const Child& child = child_at(now, plane, slot.origins[0]);
  if (child.place.kind != Place::Kind::Normal || child.symbol != part.label.symbol ||
      child.symbol == parent.label.symbol)
    return std::nullopt;
  for (const Patch& patch : slot.patches) {
    if (std::ranges::find_first_of(patch.targets, part.planes, {}, &Patch::Target::plane) == patch.targets.end())
      continue;
    const Plane& from = now.planes[plane];
    const Plane& to = now.planes[patch.targets[0].plane];
    if (to.axes == 0 || from.axes < to.axes) break;
    Match found{plane, &slot, &part, to.step};
    Vector3 offset{};
    for (int axis = 0; axis < to.axes; axis++) {
      const double anchor = round_to_grid(round_to_grid(parent.label.position[axis] / from.step) * from.step / to.step);
      offset[axis] = round_to_grid(part.label.position[axis] / to.step) - anchor;
      found.offset[axis] = static_cast<int>(offset[axis]);
    }
    found.distance = Bell(now, plane, child, to.step).distance(offset);
    return found;
  }
  return std::nullopt;
}

/// Nearest first, then swaps of two parts while they help: a first guess that is off to one side fools the former.
Matches assign(Matches candidates) {
  std::ranges::stable_sort(candidates, {}, &Match::distance);
  Matches chosen;
  for (const Match& candidate : candidates) {
    const auto clashes = [&](const Match& other) {
      return other.slot == candidate.slot || other.part == candidate.part;
    };
    if (std::ranges::none_of(chosen, clashes)) chosen.push_back(candidate);
  }
  const auto pairing = [&](const Match& slot_of, const Match& part_of) {
    return std::ranges::find_if(candidates,
                                [&](const Match& m) { return m.slot == slot_of.slot && m.part == part_of.part; });
  };
  for (Match& a : chosen)
    for (Match& b : chosen) {
      const auto first = pairing(a, b);
      const auto second = pairing(b, a);
      if (first != candidates.end() && second != candidates.end() &&
          first->distance + second->distance < a.distance + b.distance)
        std::tie(a, b) = std::pair(*first, *second);
    }
  return chosen;
}

/// For the parent's plane and rule that place the most parts, and those best.
Matches best_matches(const Model& now, const Model& model, const Pinned& parent,
                     std::span<const Pinned* const> object) {
  const auto rank = [](const Matches& matches) {
    const auto add = [](double sum, const Match& each) { return sum + each.distance; };
    return std::pair(matches.size(), -std::accumulate(matches.begin(), matches.end(), 0.0, add));
  };
  Matches best;
  for (const int plane : parent.planes)
    for (const Expansion& expansion : model.planes[plane].expansions) {
      Matches candidates;
      for (const std::vector<Slot>* slots : {&model.planes[plane].shared, &expansion.slots})
        for (const Slot& slot : *slots)
          for (const Pinned* part : object)
            if (const std::optional<Match> found = match(now, plane, slot, parent, *part)) candidates.push_back(*found);
      if (Matches chosen = assign(std::move(candidates)); rank(chosen) > rank(best)) best = std::move(chosen);
    }
  return best;
}

using Seen = std::map<std::tuple<int, ChildOrigin, double>, OffsetCounts>;  ///< By plane, child and step.

void count_offsets(const Model& now, const Model& model, std::span<const Pinned> image, Seen& seen) {
  std::map<int, std::vector<const Pinned*>> objects;
  for (const Pinned& label : image) objects[label.label.object].push_back(&label);
  for (const Pinned& parent : image)
    for (const Match& found : best_matches(now, model, parent, objects[parent.label.object]))
      for (const ChildOrigin origin : found.slot->origins)
        seen[{found.plane, origin, found.step}][found.offset] += 1.0 / static_cast<double>(found.slot->origins.size());
}

}  // namespace

void start_from_labels(Unknowns& unknowns, const Model& model, std::span<const std::vector<Pinned>> labels) {
  Seen before;
  for (int round = 0; round < rounds; round++) {
    Seen seen;
    for (const std::vector<Pinned>& image : labels) count_offsets(unknowns.scope(), model, image, seen);
    if (seen == before) return;
    std::vector<Term> terms;
    for (const auto& [key, offsets] : seen) {
      const auto& [plane, origin, step] = key;
      terms.push_back(spread_term(unknowns, plane, child_at(unknowns.scope(), plane, origin), step, offsets, false));
    }
    std::erase_if(terms, [](const Term& term) { return term.unknowns.empty(); });
    climb(unknowns, terms);
    before = std::move(seen);
  }
}

}  // namespace sg::em
