#pragma once

#include <array>
#include <limits>

#include "compiler/ir/builder.h"

/// The message equations, in odds. Every kernel, on every target and number type, is built from these.
namespace sgc::lower {

using ir::Value;

/// The odds of "a or b". A running total goes first, where it waits for one instruction only.
inline Value either(Value a, Value b) { return multiply_add(a, b + 1, b); }

/// Odds from above that are as good as certain, provided that the odds from below are not tiny. The read-out checks
/// that.
inline Value saturation(ir::Builder& builder) {
  constexpr std::array caps{1e15, 1e120, std::numeric_limits<double>::infinity()};
  return builder.number(caps[static_cast<int>(builder.numbers())]);
}

/// For a brick with a crowd of parents. Until they have explained each other away, their odds would overflow.
inline Value either_saturating(Value a, Value b) {
  const Value cap = saturation(*a.builder);
  return min(either(a, min(b, cap)), cap);
}

/// `total` without one of its terms. Accurate unless that term is most of it.
inline Value either_without(Value total, Value term) { return (total - term) / (term + 1); }

/// λ, from a child's odds from below and its odds from above without this parent.
inline Value to_parent(Value below, Value others) {
  return multiply_add(below, others, below) / multiply_add(below, others, below.like(1));
}

/// Odds with their division put off, so that a rule and an edge of its slot share one.
struct Fraction {
  Value on;
  Value off;
  [[nodiscard]] Fraction times(Value factor) const { return {on * factor, off}; }
  [[nodiscard]] Value value() const { return on / off; }
};
inline Fraction whole(Value odds) { return {odds, odds.like(1)}; }

/// The odds that one of several exclusive options is taken, given the odds that any is and the other options' weight.
/// For the edges of a slot this is π; for a brick's rules it is the odds of the rule.
inline Fraction to_option(Fraction odds, Value weight, Value others) {
  return {odds.on * weight, multiply_add(odds.on, others, odds.off)};
}

inline Value probability(Value odds) { return to_real(odds / (odds + 1)); }

/// Times an option's weight, this is the probability that it is taken. `total` is the weight of all the options.
inline Value share(Fraction odds, Value total) { return to_option(odds, total.like(1), total).value(); }

/// The probability that a brick turned on by itself.
inline Value rooted(Value root_odds, Value above, Value below) {
  return to_real(root_odds / (root_odds + 1) * to_parent(below, above));
}

/// The Bethe factors, whose product over all bricks and edges is the evidence.
inline Value with_brick(Value product, Value above, Value odds) { return grow(product, odds, above); }
inline Value with_edge(Value product, Value pi, Value lambda) { return grow(product, pi, pi * lambda); }

}  // namespace sgc::lower
