#include "runtime/scenes/posterior.h"

#include <algorithm>
#include <cmath>

namespace sg {
namespace {

constexpr float rounding = 2e-7F;  ///< Of a marginal from the engine, relative to its size.

}  // namespace

std::span<const float> Posterior::marginal(int plane) const {
  return marginals_.empty() ? engine_->marginal(plane) : marginals_.at(plane);
}

double Posterior::expected_count(std::span<const Block> region) const {
  double count = 0;
  for (const Block& block : region)
    block.for_each([&, on = marginal(block.plane)](std::int64_t index) { count += on[index]; });
  return count;
}

Block Posterior::peak(std::span<const Block> region) const {
  Block peak = region.front();
  float highest = -1;
  for (const Block& block : region)
    block.for_each([&, on = marginal(block.plane)](std::int64_t index) {
      if (on[index] <= highest) return;
      highest = on[index];
      peak = {block.plane, block.grid, block.grid.position(index), block.grid.position(index)};
    });
  return peak;
}

void Posterior::copy_marginals() {
  for (auto plane = static_cast<int>(marginals_.size()); plane < planes_; plane++) {
    const std::span<const float> marginal = engine_->marginal(plane);
    marginals_.emplace_back(marginal.begin(), marginal.end());
  }
}

void Posterior::condition(const Posterior& without, double probability, bool keep_error) {
  copy_marginals();
  const double gain = 1 / probability;
  std::vector<std::vector<float>> errors(keep_error ? planes_ : 0);
  for (int plane = 0; plane < planes_; plane++) {
    std::vector<float>& on = marginals_[plane];
    const std::span<const float> other = without.marginal(plane);
    if (keep_error) errors[plane].resize(on.size());
    for (std::size_t i = 0; i < on.size(); i++) {
      const float other_error = without.errors_.empty() ? rounding * other[i] : without.errors_[plane][i];
      const float error = other_error + (errors_.empty() ? rounding * on[i] : errors_[plane][i]);
      const double change = double{on[i]} - other[i];
      const bool changed = std::abs(change) > error;
      on[i] = changed ? static_cast<float>(std::clamp(other[i] + (change * gain), 0.0, 1.0)) : other[i];
      if (keep_error) errors[plane][i] = changed ? static_cast<float>(error * gain) : other_error;
    }
  }
  errors_ = std::move(errors);
  log_evidence_ += std::log(probability);
}

void Posterior::add_change(const Posterior& from, const Posterior& to) {
  copy_marginals();
  for (int plane = 0; plane < planes_; plane++) {
    const std::span<const float> before = from.marginal(plane);
    const std::span<const float> after = to.marginal(plane);
    for (std::size_t i = 0; i < before.size(); i++) marginals_[plane][i] += after[i] - before[i];
  }
  log_evidence_ += to.log_evidence_ - from.log_evidence_;
}

void Posterior::clamp() {
  for (std::vector<float>& plane : marginals_)
    for (float& on : plane) on = std::clamp(on, 0.0F, 1.0F);
}

}  // namespace sg
