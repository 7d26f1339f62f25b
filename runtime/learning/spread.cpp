#include "runtime/learning/spread.h"

#include <cmath>
#include <numbers>

#include "runtime/grammar/stencils.h"

namespace sg::em {
namespace {

/// In grid points. Anything narrower has all its weight on the nearest ones.
constexpr double narrowest_sigma = 0.05;
/// From here on a sum over the grid is the integral, to 1e-8.
constexpr double smooth_sigma = 1;
constexpr double far_sigmas = 6;

Vector3 as_vector(const Offset& offset) { return {1.0 * offset[0], 1.0 * offset[1], 1.0 * offset[2]}; }

}  // namespace

Bell::Bell(const Model& model, int plane, const Child& child, double step)
    : axes_(model.grammar->symbols[child.symbol].axes) {
  const auto region = StencilMaker::region_of({&model, plane}, frame_of(model, plane), child.place, axes_, step);
  mean_ = region.centre;
  directions_ = region.directions;
  for (int axis = 0; axis < axes_; axis++) sigma_[axis] = std::max(region.reach[axis] / normal_reach, narrowest_sigma);
}

Vector3 Bell::from_mean(const Vector3& offset) const {
  const Vector3 difference{offset[0] - mean_[0], offset[1] - mean_[1], offset[2] - mean_[2]};
  Vector3 along{};
  for (int axis = 0; axis < axes_; axis++) along[axis] = dot(difference, directions_[axis]);
  return along;
}

double Bell::distance(const Vector3& offset) const {
  const Vector3 along = from_mean(offset);
  double squares = 0;
  for (int axis = 0; axis < axes_; axis++) squares += along[axis] * along[axis] / (sigma_[axis] * sigma_[axis]);
  return squares;
}

void Bell::Moments::add(const Vector3& from_mean, double weight) {
  add({1, from_mean, {from_mean[0] * from_mean[0], from_mean[1] * from_mean[1], from_mean[2] * from_mean[2]}}, weight);
}

void Bell::Moments::add(const Moments& more, double weight) {
  count += weight * more.count;
  for (int axis = 0; axis < 3; axis++) {
    first[axis] += weight * more.first[axis];
    second[axis] += weight * more.second[axis];
  }
}

Bell::Moments Bell::moments() const {
  Moments sums;
  if (*std::min_element(sigma_.begin(), sigma_.begin() + axes_) >= smooth_sigma) {
    sums.count = 1;
    for (int axis = 0; axis < axes_; axis++) sums.count *= std::sqrt(2 * std::numbers::pi) * sigma_[axis];
    for (int axis = 0; axis < axes_; axis++) sums.second[axis] = sums.count * sigma_[axis] * sigma_[axis];
    return sums;
  }
  Offset low{};
  Offset high{};
  double points = 1;
  for (int axis = 0; axis < axes_; axis++) {
    double variance = 0;
    for (int i = 0; i < axes_; i++) variance += std::pow(sigma_[i] * directions_[i][axis], 2);
    const double reach = far_sigmas * std::sqrt(variance);
    points *= (2 * reach) + 2;
    if (points > 64.0 * limits::region_points) throw Refusal({});
    low[axis] = static_cast<int>(std::floor(mean_[axis] - reach));
    high[axis] = static_cast<int>(std::ceil(mean_[axis] + reach));
  }
  for (int z = low[2]; z <= high[2]; z++)
    for (int y = low[1]; y <= high[1]; y++)
      for (int x = low[0]; x <= high[0]; x++) {
        const Vector3 at = as_vector({x, y, z});
        sums.add(from_mean(at), std::exp(-distance(at) / 2));
      }
  return sums;
}

double Bell::log_likelihood(const Moments& counts, const Bell& base) const {
  const Vector3 shift = base.from_mean(mean_);
  double squares = 0;
  for (int axis = 0; axis < axes_; axis++)
    squares +=
        (counts.second[axis] - (2 * shift[axis] * counts.first[axis]) + (shift[axis] * shift[axis] * counts.count)) /
        (sigma_[axis] * sigma_[axis]);
  return (-squares / 2) - (counts.count * std::log(moments().count));
}

Term spread_term(const Unknowns& unknowns, int plane, const Child& child, double step, const OffsetCounts& counts,
                 bool censored) {
  Term term;
  for (const Place::Vector& vector : child.place.vectors)
    for (const Expression& part : vector) unknowns.collect(part, term.unknowns);
  if (term.unknowns.empty()) return term;
  const Bell base(unknowns.scope(), plane, child, step);
  Bell::Moments seen;
  Bell::Moments reachable;
  for (const auto& [offset, count] : counts) {
    seen.add(base.from_mean(as_vector(offset)), count);
    reachable.add(base.from_mean(as_vector(offset)), std::exp(-base.distance(as_vector(offset)) / 2));
  }
  term.count = seen.count;
  if (censored) {
    const Bell::Moments whole = base.moments();
    Bell::Moments completed;
    completed.add(seen, reachable.count / whole.count);
    completed.add(whole, seen.count / whole.count);
    completed.add(reachable, -seen.count / whole.count);
    seen = completed;
  }
  term.value = [&unknowns, &child, plane, step, base, seen] {
    return Bell(unknowns.scope(), plane, child, step).log_likelihood(seen, base);
  };
  return term;
}

Term value_term(const Unknowns& unknowns, int plane, const Child& child, int attribute, const ValueCounts& counts) {
  Term term;
  find_part(child.attributes[attribute], [&](const Expression& part) {
    if (part.op == Expression::Op::Normal) unknowns.collect(part, term.unknowns);
    return false;
  });
  std::erase_if(term.unknowns, [&](int unknown) { return unknowns.all()[unknown].share; });
  if (term.unknowns.empty()) return term;
  for (const auto& [value, count] : counts) term.count += count;
  ValueCounts cut = value_probabilities(unknowns.scope(), plane, child, attribute);
  ValueCounts completed = value_probabilities(unknowns.scope(), plane, child, attribute, far_sigmas);
  for (auto& [value, probability] : completed)
    probability *= cut[value] > 0 && counts.contains(value) ? counts.at(value) / cut[value] : term.count;
  term.value = [&unknowns, &child, plane, attribute, completed] {
    constexpr double past_far_sigmas = 1e-12;
    ValueCounts probabilities = value_probabilities(unknowns.scope(), plane, child, attribute, far_sigmas);
    double sum = 0;
    for (const auto& [value, count] : completed) sum += count * std::log(probabilities[value] + past_far_sigmas);
    return sum;
  };
  return term;
}

}  // namespace sg::em
