#pragma once

#include "compiler/lower/equations.h"

/// The equations of wide slots, for every target.
namespace sgc::lower {

/// A brick as one stage of wide slots sees it.
struct Child {
  Value below;
  Value largest;  ///< The largest π from this stage.
  Value spare;    ///< D without that.
  Value above;

  /// λ for a parent whose π is too small to matter.
  [[nodiscard]] Value to_faint_parent() const { return to_parent(below, above); }
  [[nodiscard]] Value to_true_parent(Value pi) const {
    return to_parent(below, select(pi < largest, either_without(above, pi), spare));
  }
};

/// Reads the bricks that lie `bytes` into the ports of a sg::link::Target.
Child load_child(ir::Words target, Value bytes, Value mask);

/// Adds a target's weight × λ for faint parents to a sum.
void add_offer(const ir::Variable& sum, ir::Words target, Value bytes, Value mask);

/// A sum that keeps its largest term apart, so that "all but one" never subtracts a term from little more than itself.
struct SplitSum {
  explicit SplitSum(Value zero) : largest(zero), rest(zero) {}
  void add(Value term) const {
    rest.set(rest.get() + min(largest.get(), term));
    largest.set(max(largest.get(), term));
  }
  ir::Variable largest;
  ir::Variable rest;
};

/// A parent with true edges: the odds that its slot is used, and the slot's sum with and without its largest term.
struct TrueParent {
  Value odds;
  Value total;
  Value largest;
  Value spare;

  [[nodiscard]] Value to_child(Value weight, Value lambda) const {
    const Value term = weight * lambda;
    return to_option(whole(odds), weight, select(term < largest, total - term, spare)).value();
  }
};

/// A bound on π and on π λ over a parent's edges, which decides whether they must be true ones.
inline Value parent_strength(Value odds, Value sum, Value heaviest) { return odds * max(sum, heaviest); }

/// A child's "rest" after one more π, given its largest so far.
inline Value rest_with(Value rest, Value largest, Value pi) { return either_saturating(rest, min(largest, pi)); }

/// For small terms, Π(1 + π) - 1 is exp(Σ π) - 1: a series for an eighth of the sum, doubled three times.
inline Value compound(Value sum) {
  const Value part = sum * sum.like(0.125);
  Value odds = part * multiply_add(part, multiply_add(part, sum.like(1.0 / 6), sum.like(0.5)), sum.like(1));
  for (int doubling = 0; doubling < 3; doubling++) odds = odds * (odds + 2);
  return odds;
}

}  // namespace sgc::lower
