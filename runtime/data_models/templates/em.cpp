#include "runtime/data_models/templates/em.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "runtime/data_models/templates/clusters.h"
#include "runtime/data_models/templates/usefulness.h"

namespace sg::templates {
namespace {

/// An object is shared among only its likeliest pairs of pose and component. EM then climbs the sum over those.
constexpr std::ptrdiff_t most_claims = 8;
constexpr float least_claim = 1e-4F;
constexpr int steps_an_iteration = 2;
constexpr int steps_a_fold = 6;
constexpr std::size_t wanted_views = 8000;
constexpr std::size_t most_views_an_object = 4;
/// The null that EM uses has lighter tails than real patches, so it is too sure of a pose.
constexpr double pose_tempering = 0.8;

}  // namespace

Em::Em(const Examples& examples, const NullPatches& null_patches, ParallelFor parallel_for)
    : examples_(examples),
      null_patches_(null_patches),
      parallel_for_(std::move(parallel_for)),
      pose_priors_(examples.pose_priors()),
      claims_(1) {
  std::vector<int> everything(examples.recipe.shape.pixels());
  std::iota(everything.begin(), everything.end(), 0);
  use_mask(std::move(everything));
  for (std::size_t object = 0; object < examples.objects.size(); object++) {
    views_.push_back({object, 0, examples.poses()});
    claims_[0].push_back({object, examples.labelled_pose(), 0, 1});
  }
  drafts_.push_back(Draft::first(members(claims_[0]), *null_));
}

void Em::use_mask(std::vector<int> mask) {
  mask_ = std::move(mask);
  offsets_ = examples_.offsets(mask_);
  null_.emplace(null_patches_, mask_);
}

Members Em::members(std::span<const Claim> claims) const {
  Matrix patches(std::ssize(mask_), std::ssize(claims));
  Vector weights(patches.cols());
  for (Eigen::Index i = 0; i < patches.cols(); i++) {
    examples_.cut(views_[claims[i].view].object, claims[i].pose, offsets_, &patches(0, i));
    weights[i] = claims[i].weight;
  }
  return {normalised(std::move(patches)), weights};
}

Matrix Em::patterns() const {
  Matrix all(std::ssize(mask_), std::ssize(drafts_));
  for (Eigen::Index k = 0; k < all.cols(); k++) all.col(k) = drafts_[k].pattern;
  return all;
}

std::vector<Em::Claim> Em::log_terms(std::size_t view, const Matrix& patterns) const {
  const auto [object, first, count] = views_[view];
  Matrix poses(patterns.rows(), count);
  for (int pose = 0; pose < count; pose++) examples_.cut(object, first + pose, offsets_, &poses(0, pose));
  const Matrix s =
      dots(normalised(std::move(poses)), patterns).cwiseMax(-greatest_correlation).cwiseMin(greatest_correlation);
  const Matrix up = (1 + s.array()).log();
  const Matrix down = (1 - s.array()).log();
  std::vector<Claim> all;
  all.reserve(s.size());
  for (int k = 0; k < s.cols(); k++) {
    const auto& [pattern, on, off, share] = drafts_[k];
    const double constant = std::log(share) + on.log_constant() - off.log_constant();
    for (int pose = 0; pose < s.rows(); pose++) {
      const double log_ratio = constant + ((on.a - off.a) * up(pose, k)) + ((on.b - off.b) * down(pose, k));
      all.push_back({view, first + pose, k, static_cast<float>(log_ratio)});
    }
  }
  return all;
}

double Em::claim(std::size_t view, const Matrix& patterns, std::vector<Claim>& claims) const {
  std::vector<Claim> all = log_terms(view, patterns);
  if (views_[view].poses > 1)
    for (Claim& one : all) one.weight += pose_priors_[one.pose];
  claims.resize(std::min(most_claims, std::ssize(all)));
  std::ranges::partial_sort_copy(all, claims, std::greater{}, &Claim::weight, &Claim::weight);
  const float peak = claims[0].weight;
  float total = 0;
  for (const Claim& one : claims) total += std::exp(one.weight - peak);
  for (Claim& one : claims) one.weight = std::exp(one.weight - peak) / total;
  std::erase_if(claims, [](const Claim& one) { return one.weight < least_claim; });
  return peak + std::log(total);
}

double Em::expect() {
  const Matrix all = patterns();
  std::vector<std::vector<Claim>> by_view(views_.size());
  std::vector<double> log_ratios(views_.size());
  parallel_for_(views_.size(), [&](std::size_t view) { log_ratios[view] = claim(view, all, by_view[view]); });
  claims_.assign(drafts_.size(), {});
  for (const std::vector<Claim>& claims : by_view)
    for (const Claim& one : claims) claims_[one.component].push_back(one);
  for (std::ptrdiff_t k = std::ssize(drafts_) - 1; k >= 0; k--) {
    if (!claims_[k].empty()) continue;
    claims_.erase(claims_.begin() + k);
    drafts_.erase(drafts_.begin() + k);
  }
  return std::accumulate(log_ratios.begin(), log_ratios.end(), 0.0) / static_cast<double>(views_.size());
}

double Em::iterate() {
  const double log_ratio = expect();
  parallel_for_(drafts_.size(), [&](std::size_t k) {
    const Members own = members(claims_[k]);
    drafts_[k].share = own.weights.sum() / static_cast<double>(views_.size());
    drafts_[k].climb(own, *null_, patterns_held_ ? 0 : steps_an_iteration);
  });
  return log_ratio;
}

std::vector<Em::Claim> Em::likeliest() const {
  std::vector<Claim> best(views_.size());
  for (const std::vector<Claim>& claims : claims_)
    for (const Claim& one : claims)
      if (one.weight > best[one.view].weight) best[one.view] = one;
  for (Claim& one : best) one.weight = 1;
  return best;
}

void Em::recentre(std::span<Claim> claims) const {
  const Search& search = examples_.recipe.search;
  Random random(claims.size());
  int unit = 1;
  for (const Search::Axis& axis : {search.across, search.down, search.turn, search.zoom}) {
    const auto step_of = [&](const Claim& one) { return (one.pose / unit % axis.count()) - axis.steps; };
    std::vector<double> sums(drafts_.size());
    std::vector<double> counts(drafts_.size());
    for (const Claim& one : claims) {
      sums[one.component] += step_of(one);
      counts[one.component]++;
    }
    for (Claim& one : claims) {
      // Rounding at random moves the mean by a fraction of a step.
      const double drift = sums[one.component] / counts[one.component];
      const auto step = static_cast<int>(std::floor(step_of(one) - drift + std::uniform_real_distribution<>()(random)));
      one.pose += (std::clamp(step, -axis.steps, axis.steps) - step_of(one)) * unit;
    }
    unit *= axis.count();
  }
}

void Em::hold_poses() {
  const std::size_t draws = std::clamp<std::size_t>(wanted_views / views_.size(), 1, most_views_an_object);
  const Matrix all = patterns();
  std::vector<Claim> drawn(views_.size() * draws);
  parallel_for_(views_.size(), [&](std::size_t view) {
    const std::vector<Claim> terms = log_terms(view, all);
    const float peak = std::ranges::max(terms, {}, &Claim::weight).weight;
    std::vector<double> weights;
    for (const Claim& one : terms)
      weights.push_back(std::exp(pose_priors_[one.pose] + (pose_tempering * (one.weight - peak))));
    std::discrete_distribution<std::size_t> choose(weights.begin(), weights.end());
    Random random(view);
    for (std::size_t i = 0; i < draws; i++) drawn[(view * draws) + i] = terms[choose(random)];
  });
  recentre(drawn);
  const std::vector<View> free = std::exchange(views_, {});
  for (const Claim& one : drawn) views_.push_back({free[one.view].object, one.pose, 1});
  expect();
}

void Em::split() {
  std::vector<Claim> best = likeliest();
  if (views_[0].poses > 1) recentre(best);
  const Members all = members(best);
  const int wanted = examples_.recipe.components;
  drafts_.clear();
  patterns_held_ = examples_.recipe.method == Method::Pca;
  if (patterns_held_) {
    const Matrix axes = normalised(
        leading_eigenvectors(second_moment(all.patches), std::min<Eigen::Index>(wanted, all.patches.rows())));
    for (const auto axis : axes.colwise())
      if (!axis.isZero())
        drafts_.emplace_back(dots(all.patches, axis).sum() < 0 ? Vector(-axis) : Vector(axis), all, *null_);
  }
  if (drafts_.empty())
    for (const Vector& weights : clusters_of(all.patches, wanted))
      drafts_.push_back(Draft::first({all.patches, weights}, *null_));
  for (Draft& draft : drafts_) draft.share = 1 / static_cast<double>(drafts_.size());
  expect();
}

void Em::narrow_mask(int pixels) {
  std::vector<Vector> losses(drafts_.size());
  parallel_for_(drafts_.size(),
                [&](std::size_t k) { losses[k] = pixel_losses(drafts_[k], members(claims_[k]), *null_); });
  for (std::size_t k = 1; k < losses.size(); k++) losses[0] += losses[k];
  const std::vector<int> kept = most_useful(losses[0], mask_, examples_.recipe.shape, pixels);
  std::vector<int> mask;
  for (const int index : kept) mask.push_back(mask_[index]);
  use_mask(std::move(mask));
  for (std::size_t k = 0; k < drafts_.size(); k++) {
    const Members own = members(claims_[k]);
    const Vector pattern = on_mask(drafts_[k].pattern, kept);
    const double share = drafts_[k].share;
    drafts_[k] = pattern.isZero() ? Draft::first(own, *null_) : Draft(pattern, own, *null_);
    drafts_[k].share = share;
  }
}

Beta Em::cross_fitted(std::size_t component) const {
  if (patterns_held_) return drafts_[component].on;
  const std::vector<Claim>& claims = claims_[component];
  Members others = members(claims);
  const Vector weights = others.weights;
  Vector unseen = Vector::Zero(weights.size());
  for (int fold = 0; fold < folds; fold++) {
    const auto held_out = [&](Eigen::Index i) { return examples_.fold[views_[claims[i].view].object] == fold; };
    for (Eigen::Index i = 0; i < weights.size(); i++) others.weights[i] = held_out(i) ? 0 : weights[i];
    if (others.weights.sum() == 0) continue;
    Draft draft = Draft::first(others, *null_);
    draft.climb(others, *null_, steps_a_fold);
    const Vector s = dots(others.patches, draft.pattern);
    for (Eigen::Index i = 0; i < weights.size(); i++)
      if (held_out(i)) unseen[i] = s[i];
  }
  return Beta::fitted(span_of(unseen), span_of(weights));
}

Mixture Em::calibrated() const {
  Mixture mixture{examples_.recipe.shape, mask_, std::vector<Component>(drafts_.size())};
  const Matrix null_patches = on_mask(null_patches_.calibrating, mask_);
  parallel_for_(drafts_.size(), [&](std::size_t k) {
    const Vector& pattern = drafts_[k].pattern;
    const Vector direction = normalised(product(null_->covariance, pattern));
    const Vector s = dots(null_patches, pattern);
    mixture.components[k] = {drafts_[k].share,
                             {pattern.begin(), pattern.end()},
                             {direction.begin(), direction.end()},
                             cross_fitted(k),
                             Student::fitted(span_of(s), std::sqrt(null_->least_variance()) / 2)};
  });
  return mixture;
}

}  // namespace sg::templates
