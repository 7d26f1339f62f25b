#include "runtime/tiles/families.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "runtime/grammar/layout.h"
#include "runtime/grammar/links.h"
#include "runtime/scenes/neighbourhoods.h"
#include "runtime/support/error.h"

namespace sg::tiles {
namespace {

constexpr double mean_lengths = 3;  ///< 95% of chains are shorter.
constexpr double fewest_links = 16;
constexpr double most_links = 128;
constexpr int most_steps_in_period = 24;

void raise(Vector3& most, const Vector3& other) {
  for (int axis = 0; axis < 3; axis++) most[axis] = std::max(most[axis], other[axis]);
}

/// How far a stencil leads along each axis, in grid points.
struct Hop {
  Vector3 longest{};
  Vector3 mean{};
};

class Hops {
 public:
  const Hop& of(const Stencil& stencil) {
    const auto [entry, is_new] = hops_.try_emplace(&stencil);
    Hop& hop = entry->second;
    for (std::size_t i = 0; is_new && i < stencil.taps.size(); i++)
      for (int axis = 0; axis < 3; axis++) {
        const double length = std::abs(stencil.taps[i].offset[axis]);
        hop.longest[axis] = std::max(hop.longest[axis], length);
        hop.mean[axis] += stencil.taps[i].probability * length;
      }
    return hop;
  }

 private:
  std::map<const Stencil*, Hop> hops_;
};

Links links_of(const Model& model) {
  const int axes = position_axes(*model.grammar);
  Links links;
  for (const Plane& plane : model.planes) {
    const std::string& name = model.grammar->symbols[plane.symbol].name;
    if (plane.axes < axes || axes == 0)
      throw Error(fmt::format("{} has no {} axis, so each of its bricks spans the image", name, "xyz"[plane.axes]));
    std::set<int> children;
    for_each_slot(plane, [&](const Slot& slot, double) {
      for_each_target(slot, [&](const Patch& patch, const Patch::Target& target) {
        if (patch.stencil->anywhere) throw Error(fmt::format("a child of {} may lie `anywhere`", name));
        children.insert(target.plane);
      });
    });
    links.emplace_back(children.begin(), children.end());
  }
  return links;
}

/// A cycle of planes, or a plane in none.
struct Group {
  std::vector<int> planes;
  Vector3 depth{};  ///< To its furthest descendant, going round no cycle.
  Vector3 stride{};
  double going_on = 0;  ///< The expected children in the cycle, summed over its planes.
};

void measure(const Model& model, int index, std::span<const int> group_of, std::vector<Group>& groups, Hops& hops) {
  const Plane& plane = model.planes[index];
  Group& group = groups[group_of[index]];
  Vector3 travel{};
  double going_on = 0;
  for_each_slot(plane, [&](const Slot& slot, double rule) {
    for_each_target(slot, [&](const Patch& patch, const Patch::Target& target) {
      const Hop& hop = hops.of(*patch.stencil);
      const double step = model.planes[target.plane].step;
      const bool recursive = group_of[target.plane] == group_of[index];
      const double weight = recursive ? rule * slot.keep * target.probability : 0;
      going_on += weight;
      Vector3 depth = recursive ? Vector3{} : groups[group_of[target.plane]].depth;
      for (int axis = 0; axis < plane.axes; axis++) {
        depth[axis] += step * (hop.longest[axis] + (step == plane.step ? 0 : 0.5));
        travel[axis] += weight * step * hop.mean[axis];
      }
      raise(group.depth, depth);
    });
  });
  for (double& along : travel) along /= std::max(going_on, 1e-9);
  raise(group.stride, travel);
  group.going_on += going_on;
}

std::vector<Group> groups_of(const Model& model, const Links& links) {
  const std::vector<int> group_of = cycle_groups(links);
  std::vector<Group> groups(std::ranges::max(group_of) + 1);
  for (int plane = 0; plane < std::ssize(group_of); plane++) groups[group_of[plane]].planes.push_back(plane);
  Hops hops;
  for (std::size_t children_first = groups.size(); children_first-- > 0;)
    for (const int plane : groups[children_first].planes) measure(model, plane, group_of, groups, hops);
  return groups;
}

/// For each plane, the number of its family.
std::vector<int> connect(const Links& links, std::span<const Tie> ties) {
  Links both_ways = links;
  for (int parent = 0; parent < std::ssize(links); parent++)
    for (const int child : links[parent]) both_ways[child].push_back(parent);
  for (const Tie& tie : ties)
    for (const int plane : tie.planes) {
      both_ways[plane].push_back(tie.planes[0]);
      both_ways[tie.planes[0]].push_back(plane);
    }
  return cycle_groups(both_ways);
}

}  // namespace

std::optional<double> common_multiple(double first, std::span<const double> lengths, int most) {
  for (int times = 1; times <= most; times++) {
    const auto divides = [whole = times * first](double part) {
      return std::abs(std::remainder(whole, part)) < 1e-12 * whole;
    };
    if (std::ranges::all_of(lengths, divides)) return times * first;
  }
  return std::nullopt;
}

std::vector<Family> families_of(const Model& model, std::span<const Tie> ties) {
  const Links links = links_of(model);
  const std::vector<int> family_of = connect(links, ties);
  const std::vector<Neighbourhood> neighbourhoods = neighbourhoods_of(model);
  std::vector<Family> families(std::ranges::max(family_of) + 1);
  std::vector<std::set<double>> steps(families.size());
  for (const Group& group : groups_of(model, links)) {
    Family& family = families[family_of[group.planes[0]]];
    const double stopping = 1 - (group.going_on / static_cast<double>(group.planes.size()));
    const double length = std::clamp(mean_lengths / std::max(stopping, 1e-9), fewest_links, most_links);
    raise(family.stride, group.stride);
    raise(family.chain, {length * group.stride[0], length * group.stride[1], length * group.stride[2]});
    for (const int plane : group.planes) {
      // Up to an ancestor, and down to another of its descendants.
      Vector3 reach = group.depth;
      for (double& along : reach) along = (2 * along) + neighbourhoods[plane].reach;
      raise(family.reach, reach);
      family.planes.push_back(plane);
      steps[family_of[plane]].insert(model.planes[plane].step);
    }
  }
  std::vector<Vector3> spans(families.size());
  for (const Tie& tie : ties) {
    raise(spans[family_of[tie.planes[0]]], tie.span);
    if (tie.step > 0) steps[family_of[tie.planes[0]]].insert(tie.step);
  }
  for (std::size_t i = 0; i < families.size(); i++) {
    const std::vector<double> own(steps[i].begin(), steps[i].end());
    const std::optional<double> period = common_multiple(own.back(), own, most_steps_in_period);
    families[i].aligned = period.has_value();
    families[i].period = period.value_or(own.back());
    for (int axis = 0; axis < 3; axis++) families[i].reach[axis] += spans[i][axis];
  }
  return families;
}

}  // namespace sg::tiles
