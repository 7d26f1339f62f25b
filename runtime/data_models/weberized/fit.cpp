#include "runtime/data_models/weberized/fit.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "runtime/data_models/weberized/look.h"
#include "runtime/data_models/weberized/whitener.h"

namespace sg::weberized {
namespace {

constexpr int folds = 5;
constexpr int alignment_rounds = 3;
/// Each look's mean starts from this many examples' worth of the mean of all looks.
constexpr double pooled_examples = 20;

/// Sums of features or statistics by look, each leaning on the others.
double blend(double own_sum, double own_weight, double sum, double weight) {
  return (own_sum + (pooled_examples * sum / std::max(weight, 1e-30))) / (own_weight + pooled_examples);
}

class Fit {
 public:
  Fit(std::span<const Sample> samples, const Design& design, const Null& null, Learned& learned)
      : samples_(samples), design_(design), null_(null), looks_(learned.looks) {
    const std::vector<int> channels = unlearned_channels(learned, design);
    looks_.resize(design.looks);
    kept_ = looks_[0].size();
    const std::size_t together = design.statistic_a_filter ? 1 : channels.size();
    for (std::size_t first = 0; first < channels.size(); first += together) {
      const std::span own = std::span(channels).subspan(first, together);
      whiteners_.push_back(std::make_unique<Whitener>(null.positive, design.shape, own, design.ridge));
      for (std::vector<Statistic>& look : looks_)
        look.push_back({{design.shape, {own.begin(), own.end()}, std::vector<float>(together * design.shape.cells())}});
    }
    // Each part starts at its likeliest place.
    for (const Sample& sample : samples) {
      std::vector<double>& own = shares_.emplace_back(sample.shifts.size());
      own[std::ranges::max_element(sample.shifts, {}, &Shift::probability) - sample.shifts.begin()] = 1;
    }
  }

  void run() {
    const bool moves = std::ranges::any_of(samples_, [](const Sample& sample) { return sample.shifts.size() > 1; });
    for (int round = 0; round <= (moves ? alignment_rounds : 0); round++) {
      if (round > 0) align();
      sum_features();
      measure();
    }
    for (int look = 0; look < design_.looks; look++) looks_[look] = templates_without(-1, look);
  }

 private:
  struct Sum {
    double weight = 0;
    std::vector<Pattern> features;  ///< For each new statistic.
  };

  void sum_features() {
    Sum empty;
    for (std::size_t i = kept_; i < looks_[0].size(); i++)
      std::ranges::fill(empty.features.emplace_back(looks_[0][i].pattern).weights, 0.0F);
    sums_.assign(std::size_t{folds} * design_.looks, empty);
    for (std::size_t n = 0; n < samples_.size(); n++) {
      const Sample& sample = samples_[n];
      Sum& sum = sums_[(sample.look * folds) + (sample.object % folds)];
      sum.weight += sample.weight;
      for (std::size_t s = 0; s < sample.shifts.size(); s++)
        for (std::size_t i = 0; i < sum.features.size() && shares_[n][s] > 1e-4; i++)
          sample.patch.add_to(sum.features[i], sample.shifts[s].x, sample.shifts[s].y,
                              static_cast<float>(sample.weight * shares_[n][s]));
    }
  }

  [[nodiscard]] std::vector<Statistic> templates_without(int fold, int look) const {
    std::vector<Statistic> statistics = looks_[look];
    for (std::size_t i = 0; i < whiteners_.size(); i++) {
      std::vector<float>& weights = statistics[kept_ + i].pattern.weights;
      std::array<std::vector<double>, 2> features;  // Of all looks, and of this one.
      features.fill(std::vector<double>(weights.size()));
      std::array<double, 2> counts{};
      for (int index = 0; index < std::ssize(sums_); index++)
        for (int own = 0; own <= (index / folds == look ? 1 : 0) && index % folds != fold; own++) {
          counts[own] += sums_[index].weight;
          std::ranges::transform(features[own], sums_[index].features[i].weights, features[own].begin(), std::plus());
        }
      for (std::size_t w = 0; w < weights.size(); w++)
        weights[w] = static_cast<float>(blend(features[1][w], counts[1], features[0][w], counts[0]));
      weights = whiteners_[i]->whiten(weights);
    }
    return statistics;
  }

  /// Finds each sample's statistics by templates that were made without it, and their means.
  void measure() {
    const std::size_t count = looks_[0].size();
    std::map<std::pair<int, int>, std::vector<Statistic>> templates;
    std::vector<std::vector<double>> sums(design_.looks + 1, std::vector<double>(count + 1));  // Then all; then weight.
    values_.assign(samples_.size(), {});
    for (std::size_t n = 0; n < samples_.size(); n++) {
      const Sample& sample = samples_[n];
      std::vector<Statistic>& own = templates[{sample.object % folds, sample.look}];
      if (own.empty()) own = templates_without(sample.object % folds, sample.look);
      for (std::size_t s = 0; s < sample.shifts.size(); s++)
        for (std::size_t i = 0; i <= count; i++) {
          const float value = i < count ? values_[n].emplace_back(sample.patch.correlate(
                                              own[i].pattern, sample.shifts[s].x, sample.shifts[s].y))
                                        : 1;
          for (const int look : {sample.look, design_.looks}) sums[look][i] += sample.weight * shares_[n][s] * value;
        }
    }
    for (int look = 0; look < design_.looks; look++)
      for (std::size_t i = kept_; i < count; i++) {
        const double mean = blend(sums[look][i], sums[look][count], sums.back()[i], sums.back()[count]);
        looks_[look][i].mean = std::max(mean, 0.0);
      }
  }

  void align() {
    std::vector<std::vector<double>> slopes;  // Of each look's log ratio, by statistic.
    for (int index = 0; index < design_.looks; index++) {
      const Look look(templates_without(-1, index), design_.recipe.bank, {std::shared_ptr<void>(), &null_.unbiased},
                      Tails(), 1);
      for (std::vector<double>& own = slopes.emplace_back(); const double coefficient : look.coefficients())
        own.push_back(coefficient * look.strength());
    }
    for (std::size_t n = 0; n < samples_.size(); n++) {
      const std::vector<double>& slope = slopes[samples_[n].look];
      std::vector<double>& shares = shares_[n];
      for (std::size_t s = 0; s < shares.size(); s++)
        shares[s] = std::inner_product(slope.begin(), slope.end(), &values_[n][s * slope.size()],
                                       std::log(samples_[n].shifts[s].probability));
      const double most = std::ranges::max(shares);
      double sum = 0;
      for (double& share : shares) sum += share = std::exp(share - most);
      for (double& share : shares) share /= sum;
    }
  }

  std::span<const Sample> samples_;
  const Design& design_;
  const Null& null_;
  std::vector<std::vector<Statistic>>& looks_;
  std::size_t kept_ = 0;  ///< How many statistics were learned before.
  std::vector<std::unique_ptr<Whitener>> whiteners_;
  std::vector<std::vector<double>> shares_;  ///< [sample][shift].
  std::vector<std::vector<float>> values_;   ///< [sample][shift, statistic].
  std::vector<Sum> sums_;                    ///< [look, fold].
};

}  // namespace

void fit_statistics(std::span<const Sample> samples, const Design& design, const Null& null, Learned& learned) {
  Fit(samples, design, null, learned).run();
}

double fit_freedom(std::span<const double> counts) {
  constexpr double lightest = 200;
  constexpr double unknown = 8;
  constexpr double least_count = 10;  // Fewer values than this in a tail say little.
  constexpr int first_bin = 3 * TailCounts::bins_a_unit;
  const double all = std::accumulate(counts.begin(), counts.end(), 0.0);
  if (all < 1000 * least_count) return unknown;
  const auto covers = [&](double freedom) {
    const Tails tails(freedom);
    double beyond = 0;
    for (int bin = TailCounts::bins - 1; bin >= first_bin; bin--) {
      beyond += counts[bin];
      const double share = std::erfc(tails.normal_score(1.0 * bin / TailCounts::bins_a_unit) / std::numbers::sqrt2) / 2;
      if (bin >= first_bin + TailCounts::bins_a_unit && beyond >= least_count && beyond > share * all) return false;
    }
    return true;
  };
  double freedom = lightest;
  while (freedom > Tails::least_freedom + 1 && !covers(freedom)) freedom = std::floor(freedom * 0.92);
  return freedom;
}

}  // namespace sg::weberized
