#include "runtime/data_models/templates/usefulness.h"

#include <algorithm>
#include <numeric>

namespace sg::templates {
namespace {

/// For each pixel, the weighted mean square of the correlations that leave that pixel out.
Vector squares_without(const Vector& pattern, const Matrix& patches, const Vector& weights) {
  const auto pixels = static_cast<float>(pattern.size());
  const float recentring = pixels / (pixels - 1);
  constexpr float least = 1e-4F;
  const Vector s = dots(patches, pattern);
  Eigen::ArrayXf sums = Eigen::ArrayXf::Zero(pattern.size());
  for (Eigen::Index i = 0; i < patches.cols(); i++) {
    const auto x = patches.col(i).array();
    sums +=
        weights[i] * (s[i] - (recentring * pattern.array() * x)).square() / (1 - (recentring * x.square())).max(least);
  }
  return sums / (1 - (recentring * pattern.array().square())).max(least) / weights.sum();
}

}  // namespace

// The log ratio is near s² / 2v, and both s and v change with the mask.
Vector pixel_losses(const Draft& draft, const Members& members, const Null& null) {
  const Vector on = squares_without(draft.pattern, members.patches, members.weights);
  const Vector off = squares_without(draft.pattern, null.patches, Vector::Ones(null.patches.cols()));
  return -static_cast<float>(draft.share / 2) * on.array() / (off.array() + null.least_variance());
}

std::vector<int> most_useful(const Vector& losses, std::span<const int> mask, const Shape& shape, int count) {
  std::vector<double> smoothed;
  for (const int pixel : mask) {
    double sum = 0;
    double total = 0;
    for (Eigen::Index i = 0; i < losses.size(); i++) {
      const int across = std::abs((mask[i] % shape.columns) - (pixel % shape.columns));
      const int down = std::abs((mask[i] / shape.columns) - (pixel / shape.columns));
      const double weight = std::max(2 - across, 0) * std::max(2 - down, 0);
      sum += weight * losses[i];
      total += weight;
    }
    smoothed.push_back(sum / total);
  }
  std::vector<int> kept(mask.size());
  std::iota(kept.begin(), kept.end(), 0);
  std::ranges::stable_sort(kept, std::greater{}, [&](int i) { return smoothed[i]; });
  kept.resize(count);
  std::ranges::sort(kept);
  return kept;
}

}  // namespace sg::templates
