#include "runtime/inference/plane_counts.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace sg::bp {
namespace {

/// What a Count pass summed for one plane, laid out like its node.
struct NodeCounts {
  double on = 0;
  double rooted = 0;
  std::vector<double> alternatives;
  std::vector<double> edges;  ///< As Node::edges_out.
};

Counts::Slot slot_counts(const Schedule& schedule, int plane, const Slot& slot, const NodeCounts& found) {
  const auto narrow = schedule.first_edges.find(&slot);
  const std::vector<int>& edges = schedule.nodes[plane].edges_out;
  // A node's edges are numbered consecutively.
  int next = narrow == schedule.first_edges.end() || edges.empty() ? -1 : narrow->second - edges[0];
  Counts::Slot counts;
  for (const Patch& patch : slot.patches) {
    auto& [targets, taps] = counts.patches.emplace_back(std::vector<double>(patch.targets.size()),
                                                        std::vector<double>(patch.stencil->taps.size()));
    if (next < 0) continue;
    for (double& target : targets)
      for (double& tap : taps) {
        target += found.edges[next];
        tap += found.edges[next++];
      }
  }
  return counts;
}

double present(const Counts::Slot& slot) {
  double sum = 0;
  for (const Counts::Patch& patch : slot.patches)
    sum = std::accumulate(patch.targets.begin(), patch.targets.end(), sum);
  return sum;
}

Counts::Plane plane_counts(const Model& model, const Schedule& schedule, int index, const NodeCounts& found) {
  const Plane& plane = model.planes[index];
  Counts::Plane counts{.on = found.on, .rooted = found.rooted};
  for (const Slot& slot : plane.shared) counts.shared.push_back(slot_counts(schedule, index, slot, found));
  for (const Expansion& rule : plane.expansions) {
    Counts::Expansion& expansion = counts.expansions.emplace_back();
    for (const Slot& slot : rule.slots) expansion.slots.push_back(slot_counts(schedule, index, slot, found));
  }

  std::vector<bool> mixed(plane.expansions.size(), true);
  double childless = found.on;
  for (std::size_t i = 0; const Schedule::Alternative& alternative : schedule.nodes[index].alternatives) {
    const double picked = found.alternatives[i++];
    if (alternative.expansion < 0) {
      childless = picked;
      continue;
    }
    mixed[alternative.expansion] = false;
    counts.expansions[alternative.expansion].picked = picked;
  }

  // The rules that ran as one slot share its count without a child as their priors do.
  std::vector<double> priors(mixed.size());
  for (std::size_t rule = 0; rule < mixed.size(); rule++) {
    if (!mixed[rule]) continue;
    const Expansion& expansion = plane.expansions[rule];
    priors[rule] = expansion.probability * (expansion.slots.empty() ? 1 : expansion.slots[0].absent);
    if (!expansion.slots.empty()) counts.expansions[rule].picked = present(counts.expansions[rule].slots[0]);
    childless -= counts.expansions[rule].picked;
  }
  if (const double total = std::accumulate(priors.begin(), priors.end(), 0.0); total > 0)
    for (std::size_t rule = 0; rule < mixed.size(); rule++)
      counts.expansions[rule].picked += std::max(childless, 0.0) * priors[rule] / total;
  return counts;
}

}  // namespace

void group_counts(const Model& model, const Schedule& schedule, const Schedule::Group& group, const Grid& grid,
                  Numbers numbers, const std::function<double(Word at)>& total, Counts& counts) {
  const auto at = [&](int vector) { return vector * vector_bytes(numbers); };
  for (const int plane : group.planes) {
    const Schedule::Node& node = schedule.nodes[plane];
    NodeCounts found{.on = total(at(node.first_count)),
                     .rooted = total(at(node.first_count) + vector_bytes(Numbers::Float))};
    for (int i = 0; i < std::ssize(node.alternatives); i++)
      found.alternatives.push_back(total(at(node.first_count + 2 + i)));
    for (const int edge : node.edges_out) found.edges.push_back(total(at(schedule.edges[edge].vector)));
    counts.planes[plane] = plane_counts(model, schedule, plane, found);
    counts.planes[plane].bricks = static_cast<double>(grid.count());
  }
}

Counts::Slot& counts_of(const Plane& plane, const Slot& slot, Counts::Plane& counts) {
  for (std::size_t i = 0; i < plane.shared.size(); i++)
    if (&plane.shared[i] == &slot) return counts.shared[i];
  for (std::size_t rule = 0; rule < plane.expansions.size(); rule++)
    for (std::size_t i = 0; i < plane.expansions[rule].slots.size(); i++)
      if (&plane.expansions[rule].slots[i] == &slot) return counts.expansions[rule].slots[i];
  throw std::logic_error("the slot is not the plane's");
}

}  // namespace sg::bp
