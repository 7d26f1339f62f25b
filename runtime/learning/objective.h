#pragma once

#include <functional>
#include <set>
#include <vector>

#include "runtime/learning/unknowns.h"

namespace sg::em {

/// A part of the expected log-likelihood of the complete scenes.
struct Term {
  std::set<int> unknowns;
  double count = 0;  ///< How many events it speaks of.
  /// With the present numbers. For numbers that make no sense it returns -inf or NaN, or throws Refusal.
  std::function<double()> value;
};

/// A change is measured against this many events more than there are, so that rare ones need not settle exactly.
inline constexpr double negligible_events = 10;

/// Climbs the sum of the terms along every unknown that is not a share.
void climb(Unknowns& unknowns, std::span<const Term> terms);

/// The term's value, or -inf.
double value_of(const Term& term);

/// Labels each set so that those which share an element, directly or through others, have the same label.
std::vector<int> linked_sets(std::span<const std::set<int>> sets);

}  // namespace sg::em
