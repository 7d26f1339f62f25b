#pragma once

#include "compiler/ir/builder.h"

/// The message equations, in odds. Every kernel, on every target and number type, is built from these.
namespace sgc::lower {

using ir::Value;

/// The odds of "a or b".
inline Value either(Value a, Value b) { return multiply_add(a, b, a + b); }

/// `total` without one of its terms. Accurate unless that term is most of it.
inline Value either_without(Value total, Value term) { return (total - term) / (term + 1); }

/// λ, from a child's odds from below and its odds from above without this parent.
inline Value to_parent(Value below, Value others) {
  return multiply_add(below, others, below) / multiply_add(below, others, below.like(1));
}

/// The odds that one of several exclusive options is taken, given the odds that any is and the other options' weight.
/// For the edges of a slot this is π; for a brick's rules it is the odds of the rule.
inline Value to_option(Value odds, Value weight, Value others) {
  return odds * weight / multiply_add(odds, others, odds.like(1));
}

inline Value probability(Value odds) { return to_real(odds / (odds + 1)); }

/// The Bethe factors, whose product over all bricks and edges is the evidence.
inline Value with_brick(Value product, Value above, Value odds) { return grow(product, odds, above); }
inline Value with_edge(Value product, Value pi, Value lambda) { return grow(product, pi, pi * lambda); }

}  // namespace sgc::lower
