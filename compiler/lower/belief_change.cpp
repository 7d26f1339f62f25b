#include "compiler/lower/belief_change.h"

#include "runtime/inference/cell_records.h"

namespace sgc::lower {
namespace {

using ir::Value;

constexpr double saturated_doublings = 24;  // A float probability is then as good as 0 or 1.
constexpr double least_drift = 0.05;
constexpr double drift_as_change = 0.03;

}  // namespace

// With a long range, a belief can stay at 0 or 1 for many rounds while its odds are on their way to the other side.
// So there its log odds are kept instead, and any that move towards even count as a change.
TrackedBelief track_belief(Value odds, Value belief, Value old) {
  const auto real = [&](double value) { return old.like(value); };
  const Value reached = real(sg::cell::newly_reached);
  if (odds.builder->numbers() == sg::Numbers::Float)
    return {belief, select(old * real(1e12) < belief, reached, abs(belief - old))};

  const Value level = select(real(0) < belief, doublings(odds), real(0));
  const Value was_saturated = real(saturated_doublings) < abs(old);
  const Value returning = multiply_add(abs(level), real(1 + 1e-6), real(least_drift)) < abs(old);
  const Value kept = select(real(saturated_doublings) < abs(level), level, belief);
  const auto probability = [&](Value stored) { return min(max(stored, real(0)), real(1)); };
  const Value moved = abs(probability(kept) - probability(old));
  const Value change = select(was_saturated & returning, moved + real(drift_as_change), moved);
  return {kept, select(real(0) < abs(old), change, select(real(0) < belief, reached, change))};
}

}  // namespace sgc::lower
