#pragma once

#include <vector>

#include "runtime/grammar/stencils.h"

namespace sg {

/// Turns the children in the source into the slots of each plane.
class SlotMaker {
 public:
  /// The model's planes must have their steps.
  explicit SlotMaker(const Model& model) : model_(&model) {}

  /// Appends one slot, one for each point of an `each` region, or none for a child that is always absent.
  /// Throws Refusal.
  void add(int plane, const Frame& frame, ChildOrigin origin, std::vector<Slot>& slots);

  /// Makes one slot of those that name the same single brick.
  void merge(std::vector<Slot>& slots);

  /// Counts rules or slots against the grammar's limit.
  void count(double amount, const SourceSpan& span) { slots_.spend(amount, span); }
  /// Likewise, for what cost_of gives.
  void count_cost(double cost, const SourceSpan& span) { cost_.spend(cost, span); }

 private:
  Slot reach_planes(int plane, const Child& child);
  void leave_out_parent(int plane, const SourceSpan& span, Slot& slot);

  const Model* model_;
  Allowance candidates_{limits::candidates, "values and grid points that its children could take"};
  Allowance targets_{limits::targets, "links between attribute values"};
  Allowance slots_{limits::slots, "rules and children, counted for each combination of attribute values"};
  Allowance patches_{limits::patches, "grids that its children can reach"};
  Allowance cost_{limits::evaluation, "terms to evaluate, counted for each combination of attribute values",
                  "use fewer attribute values, or give the parts of long expressions names with `const`"};
  StencilMaker stencils_{candidates_};
};

/// Moves the children that every rule of a plane has alike into Plane::shared.
void hoist_shared_children(Plane& plane);

/// Whether a slot has just one edge.
bool names_single_brick(const Slot& slot);

}  // namespace sg
