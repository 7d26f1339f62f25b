#include "runtime/data_models/templates/climb.h"

#include <cmath>

namespace sg::templates {
namespace {

constexpr int most_halvings = 8;

Vector inside(const Vector& correlations) {
  return correlations.cwiseMax(-greatest_correlation).cwiseMin(greatest_correlation);
}

/// All that the weighted log ratio needs of the correlations.
struct Tally {
  Tally(const Vector& correlations, const Vector& weights)
      : fitted(Beta::fitted(span_of(correlations), span_of(weights))) {
    const Vector s = inside(correlations);
    up = weights.dot((1 + s.array()).log().matrix()) / weights.sum();
    down = weights.dot((1 - s.array()).log().matrix()) / weights.sum();
  }

  [[nodiscard]] double mean_log(const Beta& beta) const {
    return beta.log_constant() + ((beta.a - 1) * up) + ((beta.b - 1) * down);
  }

  Beta fitted;
  double up = 0;
  double down = 0;
};

Beta null_of(const Vector& pattern, const Null& null) {
  return Beta::with_variance(pattern.dot(product(null.covariance, pattern).col(0)));
}

/// Of the mean log ratio, along the sphere. The null's variance moves with the pattern, so this is no weighted mean.
Vector gradient(const Draft& draft, const Vector& correlations, const Members& members, const Null& null) {
  const Vector s = inside(correlations);
  const Vector slopes = members.weights.array() / members.weights.sum() *
                        ((static_cast<float>(draft.on.a - draft.off.a) / (1 + s.array())) -
                         (static_cast<float>(draft.on.b - draft.off.b) / (1 - s.array())));
  const Vector spread = product(null.covariance, draft.pattern);
  const double variance = draft.pattern.dot(spread);
  const Tally tally(correlations, members.weights);
  const double nudge = 1e-4 * variance;
  const double by_variance =
      (tally.mean_log(Beta::with_variance(variance - nudge)) - tally.mean_log(Beta::with_variance(variance + nudge))) /
      (2 * nudge);
  const Vector free = product(members.patches, slopes).col(0) + (static_cast<float>(2 * by_variance) * spread);
  return free - (free.dot(draft.pattern) * draft.pattern);
}

}  // namespace

Draft::Draft(Vector unit_pattern, const Members& members, const Null& null)
    : pattern(std::move(unit_pattern)),
      on(Tally(dots(members.patches, pattern), members.weights).fitted),
      off(null_of(pattern, null)) {}

Draft Draft::first(const Members& members, const Null& null) {
  Vector pattern = normalised(product(null.precision, product(members.patches, members.weights)));
  // Examples may cancel, and then any pattern will do for a start.
  if (pattern.isZero()) pattern = normalised(Vector::Unit(pattern.size(), 0));
  return {pattern, members, null};
}

void Draft::refit_density(const Members& members) {
  const Tally tally(dots(members.patches, pattern), members.weights);
  if (tally.mean_log(tally.fitted) > tally.mean_log(on)) on = tally.fitted;
}

void Draft::climb(const Members& members, const Null& null, int steps) {
  refit_density(members);
  for (int step = 0; step < steps; step++) {
    const Vector s = dots(members.patches, pattern);
    const Tally now(s, members.weights);
    // The ratio is near E[s²] / 2v, and for that, a step of this length with this metric is a power iteration.
    const double variance = 1 / ((2 * off.a) + 1);
    const double square = members.weights.dot(s.cwiseAbs2()) / members.weights.sum();
    Vector move = product(null.precision, gradient(*this, s, members, null));
    move *= static_cast<float>(variance * variance / (square + variance));
    bool moved = false;
    for (int halving = 0; halving < most_halvings && !moved; halving++, move /= 2) {
      const Vector trial = normalised(pattern + move);
      const Tally then(dots(members.patches, trial), members.weights);
      const Beta trial_off = null_of(trial, null);
      moved = then.mean_log(then.fitted) - then.mean_log(trial_off) > now.mean_log(on) - now.mean_log(off);
      if (!moved) continue;
      pattern = trial;
      on = then.fitted;
      off = trial_off;
    }
    if (!moved) return;
  }
}

}  // namespace sg::templates
