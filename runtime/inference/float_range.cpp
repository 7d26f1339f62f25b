#include "runtime/inference/float_range.h"

#include <algorithm>
#include <cmath>

#include "runtime/grammar/links.h"

namespace sg::bp {
namespace {

// In logs: how far inside its range a number type must stay.
double roomy(Numbers numbers) { return log_range(numbers) - 31; }
double safe_range(Numbers numbers) { return log_range(numbers) - 20; }

/// Bounds on a product of slots, in logs.
struct Bounds {
  double lowest = 0;
  double highest = 0;
};

}  // namespace

bool fits(const Model& model, Numbers numbers) {
  if (numbers == Numbers::Wide) return true;
  const auto too_small = [least = std::exp(-roomy(numbers))](double probability) {
    return probability > 0 && probability < least;
  };
  bool fits = true;
  for (const Plane& plane : model.planes) {
    fits &= !too_small(plane.root);
    for (const Expansion& rule : plane.expansions) fits &= !too_small(rule.probability);
    for_each_slot(plane, [&](const Slot& slot, double) {
      for (const Patch& patch : slot.patches) {
        double weight = slot.keep;
        for (const Stencil::Tap& tap : patch.stencil->taps)
          if (tap.probability > 0) weight = std::min(weight, slot.keep * tap.probability);
        for (const Patch::Target& target : patch.targets) fits &= !too_small(weight * target.probability);
      }
    });
  }
  return fits;
}

// A lost message only matters against a huge one coming the other way, which the read-out sees. Two things can hide
// that. A brick with parents but no root can lose its odds from above and from below at once. And a product of slots
// can fall to zero halfway, before the slots that would have brought it back.
bool underflow_is_harmless(const Model& model, const Schedule& schedule, Numbers numbers, double strongest_message,
                           std::span<const double> largest_evidence) {
  if (strongest_message > safe_range(numbers)) return false;
  const auto largest_lambda = [&](int child) {
    const double from_root = -std::log(model.planes[child].root);
    return schedule.nodes[child].terminal() ? std::min(from_root, largest_evidence[child]) : from_root;
  };
  const auto times = [&](Bounds bounds, const std::vector<Slot>& slots) {
    for (const Slot& slot : slots) {
      double highest = 0;
      for (const Patch& patch : slot.patches)
        for (const Patch::Target& target : patch.targets) highest = std::max(highest, largest_lambda(target.plane));
      bounds = {bounds.lowest + std::log(slot.absent), bounds.highest + highest};
    }
    return bounds;
  };
  const auto safe = [&](const Bounds& bounds) {
    return bounds.lowest > -safe_range(numbers) || bounds.highest < roomy(numbers);
  };
  for (std::size_t index = 0; index < model.planes.size(); index++) {
    const Plane& plane = model.planes[index];
    const Schedule::Node& node = schedule.nodes[index];
    if (!node.terminal() && plane.root == 0 && !(node.edges_in.empty() && node.stages_in.empty())) return false;
    const Bounds shared = times({0, largest_evidence[index]}, plane.shared);
    if (!safe(shared)) return false;
    for (const Expansion& rule : plane.expansions)
      if (!safe(times(shared, rule.slots))) return false;
  }
  return true;
}

}  // namespace sg::bp
