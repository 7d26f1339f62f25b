#include "runtime/data_models/hog/survey.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sg::hog {
namespace {

/// A negative with a lower score has nothing to teach.
constexpr float least_hard = -5;

struct Peak {
  float score = 0;
  const Level* level = nullptr;
  int x = 0;
  int y = 0;
};

bool is_peak(const ScoreMap& map, int x, int y) {
  for (int row = std::max(y - 1, 0); row <= std::min(y + 1, map.rows - 1); row++)
    for (int column = std::max(x - 1, 0); column <= std::min(x + 1, map.columns - 1); column++)
      if (map.line(row)[column] > map.line(y)[x]) return false;
  return true;
}

double logistic(double score) { return 1 / (1 + std::exp(-score)); }

}  // namespace

Survey survey(const Truth& truth, std::size_t entry, FeatureCache& cache, const Filter& filter, std::size_t most) {
  constexpr float middle = Survey::bins / 2.0F;
  Survey found;
  std::vector<Peak> peaks;
  for (const Window& window : truth.windows()) {
    const Level& level = window.level(cache);
    const ScoreMap map = correlate(level, filter);
    for (int y = 0; y < map.rows; y++)
      for (int x = 0; x < map.columns; x++) {
        const float score = map.line(y)[x];
        // The few easy windows near labels are not worth looking for.
        if (score > least_hard) {
          if (!truth.is_negative(entry, window, level.lattice().at(x, y))) continue;
          if (is_peak(map, x, y)) peaks.push_back({score, &level, x, y});
        }
        found
            .counts[static_cast<int>(std::clamp(middle + (Survey::bins_per_nat * score), 0.0F, Survey::bins - 1.0F))]++;
      }
  }
  std::ranges::stable_sort(peaks, std::greater{}, &Peak::score);
  const auto [columns, rows] = filter.shape;
  for (const Peak& peak : std::span(peaks).first(std::min(most, peaks.size())))
    found.hardest.push_back(peak.level->cut(peak.x - (columns - 1), peak.y - (rows - 1), columns, rows, 2));
  return found;
}

// A logistic regression of the offset alone: at its optimum, as many objects are missed as are imagined.
float calibrate(std::span<const float> positives, double labels, std::span<const double> counts) {
  constexpr int halvings = 24;
  double low = -1.0 * Survey::bins / Survey::bins_per_nat;
  double high = -low;
  for (int i = 0; i < halvings; i++) {
    const double offset = (low + high) / 2;
    double excess = 0;
    for (int bin = 0; bin < Survey::bins; bin++)
      excess += counts[bin] * logistic(offset + ((bin + 0.5 - (Survey::bins / 2.0)) / Survey::bins_per_nat));
    for (const float score : positives)
      excess -= labels / static_cast<double>(positives.size()) * logistic(-offset - score);
    (excess > 0 ? high : low) = offset;
  }
  return static_cast<float>(low + std::log(std::accumulate(counts.begin(), counts.end(), 1.0) / labels));
}

}  // namespace sg::hog
