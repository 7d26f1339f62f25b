#pragma once

#include <map>
#include <vector>

#include "runtime/grammar/child_values.h"
#include "runtime/inference/counts.h"

namespace sg::em {

using ValueCounts = std::map<int, double>;  ///< By index into an attribute's values.
inline constexpr int out_of_range = -1;
using OffsetCounts = std::map<Offset, double>;

/// What one child in the source did for the bricks of one plane. Counts of an absent child are shared out among the
/// reasons that it may have had.
struct ChildTally {
  int plane = 0;
  ChildOrigin origin;
  double kept = 0;
  double dropped = 0;
  std::vector<ValueCounts> values;         ///< By attribute.
  std::map<double, OffsetCounts> offsets;  ///< By the step of the child's grid.
};

/// Undoes merging and hoisting. The rules that share a hoisted child get equal counts, so that it stays shared.
std::vector<ChildTally> tally_children(const Model& model, const Counts& counts);

const Child& child_at(const Model& model, int plane, ChildOrigin origin);

/// The probability of each value of one of a child's attributes, with its normals cut at so many sigmas.
ValueCounts value_probabilities(const Model& model, int plane, const Child& child, int attribute,
                                double sigmas = normal_reach);

/// Calls visit(number) for every count that the model has a place for, in a fixed order. It makes room for those that
/// are missing, and passes over the planes and slots that a run has added after the model's own.
template <class Visit>
void for_each_count(const Model& model, Counts& counts, const Visit& visit) {
  const auto each = [](const auto& shapes, auto& items, const auto& act) {
    items.resize(shapes.size());
    for (std::size_t i = 0; i < shapes.size(); i++) act(shapes[i], items[i]);
  };
  const auto number = [&](const auto&, double& count) { visit(count); };
  const auto slot = [&](const Slot& shape, Counts::Slot& item) {
    each(shape.patches, item.patches, [&](const Patch& patch, Counts::Patch& counted) {
      each(patch.targets, counted.targets, number);
      each(patch.stencil->taps, counted.taps, number);
    });
  };
  each(model.planes, counts.planes, [&](const Plane& plane, Counts::Plane& item) {
    for (double* count : {&item.bricks, &item.on, &item.rooted}) visit(*count);
    each(plane.shared, item.shared, slot);
    each(plane.expansions, item.expansions, [&](const Expansion& expansion, Counts::Expansion& counted) {
      visit(counted.picked);
      each(expansion.slots, counted.slots, slot);
    });
  });
}

}  // namespace sg::em
