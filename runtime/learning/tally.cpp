#include "runtime/learning/tally.h"

#include <numeric>

#include "runtime/grammar/slots.h"

namespace sg::em {
namespace {

double edge_count(const Counts::Slot& counts) {
  double count = 0;
  for (const Counts::Patch& patch : counts.patches)
    count = std::accumulate(patch.targets.begin(), patch.targets.end(), count);
  return count;
}

bool name_same_brick(const Slot& a, const Slot& b) {
  return names_single_brick(a) && a.patches[0].targets[0].plane == b.patches[0].targets[0].plane &&
         a.patches[0].stencil->taps[0].offset == b.patches[0].stencil->taps[0].offset;
}

class PlaneTally {
 public:
  PlaneTally(const Model& model, int plane) : model_(model), plane_(plane), maker_(model) {}

  /// `weight` scales the counts and the trials.
  void add(const Slot& slot, const Counts::Slot& counts, double trials, double weight) {
    const bool merged = std::ranges::adjacent_find(slot.origins, {}, &ChildOrigin::rule) != slot.origins.end();
    for (const ChildOrigin origin : slot.origins) {
      if (!merged) {
        add_child(origin, slot, counts, weight, weight * trials);
        continue;
      }
      // Each of the merged children fires on its own, and the edge is used if any does.
      for (const Slot& own : unmerged(origin))
        if (name_same_brick(own, slot) && slot.absent < 1)
          add_child(origin, own, counts, weight * (1 - own.absent) / (1 - slot.absent), weight * trials);
    }
  }

  void move_to(std::vector<ChildTally>& all) {
    for (auto& [origin, tally] : tallies_) all.push_back(std::move(tally));
  }

 private:
  const std::vector<Slot>& unmerged(ChildOrigin origin) {
    const auto [entry, is_new] = unmerged_.try_emplace(origin);
    if (is_new) maker_.add(plane_, frame_of(model_, plane_), origin, entry->second);
    return entry->second;
  }

  void add_child(ChildOrigin origin, const Slot& slot, const Counts::Slot& counts, double scale, double trials) {
    ChildTally& tally = tallies_.try_emplace(origin, ChildTally{plane_, origin}).first->second;
    tally.values.resize(child_at(model_, plane_, origin).attributes.size());
    for (std::size_t i = 0; i < slot.patches.size(); i++) {
      const Patch& patch = slot.patches[i];
      for (std::size_t j = 0; j < patch.targets.size(); j++)
        add_pose(tally, patch.targets[j].plane, scale * counts.patches[i].targets[j]);
      OffsetCounts& offsets = tally.offsets[model_.planes[patch.targets[0].plane].step];
      for (std::size_t j = 0; j < patch.stencil->taps.size(); j++)
        offsets[patch.stencil->taps[j].offset] += scale * counts.patches[i].taps[j];
    }
    const double present = scale * edge_count(counts);
    tally.kept += present;
    if (slot.absent <= 0) return;
    const double per_probability = std::max(0.0, trials - present) / slot.absent;
    const double lost = slot.absent - (1 - slot.keep);
    tally.dropped += per_probability * (1 - slot.keep);
    if (lost < 1e-12) return;
    tally.kept += per_probability * lost;
    add_lost(tally, per_probability * slot.keep, lost / slot.keep);
  }

  void add_pose(ChildTally& tally, int plane, double count) const {
    for (std::size_t i = 0; i < tally.values.size(); i++) tally.values[i][model_.planes[plane].values[i]] += count;
  }

  /// A kept child is lost, with this probability, when an attribute leaves its range or it picks its own parent.
  void add_lost(ChildTally& tally, double per_probability, double lost) const {
    std::vector<ValueCounts> probabilities;
    double inside = 1;
    for (int i = 0; i < std::ssize(tally.values); i++) {
      probabilities.push_back(value_probabilities(model_, plane_, child_at(model_, plane_, tally.origin), i));
      inside *= 1 - probabilities.back()[out_of_range];
    }
    for (std::size_t i = 0; i < probabilities.size(); i++) {
      const double others_outside = 1 - (inside / (1 - probabilities[i][out_of_range]));
      for (const auto& [value, probability] : probabilities[i])
        if (probability > 0)
          tally.values[i][value] += per_probability * probability * (value == out_of_range ? 1 : others_outside);
    }
    const double own_parent = lost - (1 - inside);
    if (own_parent < 1e-9) return;
    add_pose(tally, plane_, per_probability * own_parent);
    tally.offsets[model_.planes[plane_].step][{}] += per_probability * own_parent;
  }

  const Model& model_;
  int plane_;
  SlotMaker maker_;
  std::map<ChildOrigin, std::vector<Slot>> unmerged_;
  std::map<ChildOrigin, ChildTally> tallies_;
};

}  // namespace

const Child& child_at(const Model& model, int plane, ChildOrigin origin) {
  return model.grammar->symbols[model.planes[plane].symbol].rules[origin.rule].children[origin.child];
}

ValueCounts value_probabilities(const Model& model, int plane, const Child& child, int attribute, double sigmas) {
  Allowance candidates(limits::candidates, "values that its children could take");
  const ValueChoice choice = choose_value(model, plane, child, attribute, candidates, sigmas);
  ValueCounts probabilities{{out_of_range, choice.outside}};
  for (const auto& [index, probability] : choice.options) probabilities[index] = probability;
  return probabilities;
}

std::vector<ChildTally> tally_children(const Model& model, const Counts& counts) {
  std::vector<ChildTally> all;
  for (int index = 0; index < std::ssize(model.planes); index++) {
    const Plane& plane = model.planes[index];
    const Counts::Plane& counted = counts.planes[index];
    PlaneTally tally(model, index);
    for (std::size_t i = 0; i < plane.shared.size(); i++)
      tally.add(plane.shared[i], counted.shared[i], counted.on, 1.0 / static_cast<double>(plane.expansions.size()));
    for (std::size_t rule = 0; rule < plane.expansions.size(); rule++)
      for (std::size_t i = 0; i < plane.expansions[rule].slots.size(); i++)
        tally.add(plane.expansions[rule].slots[i], counted.expansions[rule].slots[i], counted.expansions[rule].picked,
                  1);
    tally.move_to(all);
  }
  return all;
}

}  // namespace sg::em
