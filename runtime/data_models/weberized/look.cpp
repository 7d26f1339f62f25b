#include "runtime/data_models/weberized/look.h"

#include <algorithm>

namespace sg::weberized {
namespace {

/// Room round a pattern for the cells that it bears on, and for another pattern that reaches those.
constexpr int margin = Covariance::reach + Level::reach;

/// The pattern convolved with the covariance.
Level spread(const Pattern& pattern, const Covariance& null) {
  const auto [columns, rows] = pattern.shape;
  constexpr int reach = Covariance::reach;
  const auto count = static_cast<int>(pattern.channels.size());
  Level weights({columns + (2 * reach), rows + (2 * reach)}, count);
  for (int l = 0; l < count; l++)
    for (int y = 0; y < rows; y++)
      std::copy_n(&pattern.weights[((l * rows) + y) * std::size_t{1} * columns], columns,
                  weights.line(l, y + reach) + reach);

  std::vector<Pattern> kernels(null.filters.size(), {{Covariance::side, Covariance::side}});
  for (std::size_t k = 0; k < kernels.size(); k++)
    for (int l = 0; l < count; l++) {
      const float* first = &null.values[null.index(k, pattern.channels[l], -reach, -reach)];
      kernels[k].channels.push_back(l);
      kernels[k].weights.insert(kernels[k].weights.end(), first, first + kernels[k].shape.cells());
    }
  Responses responses(weights, kernels);
  responses.cover_all();
  Level result({columns + (2 * margin), rows + (2 * margin)}, static_cast<int>(kernels.size()));
  for (int k = 0; k < result.channels(); k++)
    for (int y = 0; y < weights.shape().rows; y++)
      std::copy_n(responses.line(k, y), weights.shape().columns, result.line(k, y + Level::reach) + Level::reach);
  return result;
}

}  // namespace

Overlap::Overlap(std::span<const Pattern> first, std::span<const Level> second_spreads) {
  for (const Level& level : second_spreads) maps_.emplace_back(std::make_unique<Responses>(level, first))->cover_all();
}

Look::Look(std::span<const Statistic> statistics, const Bank& bank, std::shared_ptr<const Covariance> null, Tails tails,
           double strength)
    : null_(std::move(null)), tails_(std::move(tails)) {
  for (const Filter& filter : bank)
    null_channels_.push_back(static_cast<int>(std::ranges::find(null_->filters, filter.name) - null_->filters.begin()));
  for (const Statistic& statistic : statistics) {
    patterns_.push_back(statistic.pattern);
    means_.push_back(strength * statistic.mean);
    for (int& channel : null_patterns_.emplace_back(statistic.pattern).channels) channel = null_channels_[channel];
  }
}

std::span<const Level> Look::spreads() const {
  std::call_once(spreads_made_, [&] {
    for (const Pattern& pattern : null_patterns_) spreads_.push_back(spread(pattern, *null_));
  });
  return spreads_;
}

const Overlap& Look::overlap(const Look& second) const {
  const std::scoped_lock lock(mutex_);
  return overlaps_.try_emplace(&second, null_patterns_, second.spreads()).first->second;
}

const Look::Alone& Look::alone() const {
  std::call_once(alone_made_, [&] {
    const Overlap& own = overlap(*this);
    Joint joint;
    for (std::size_t j = 0; j < patterns_.size(); j++) {
      std::vector<double> covariances;
      for (std::size_t i = 0; i <= j; i++) covariances.push_back(own.at(i, j, 0, 0));
      joint.add(covariances, 0, means_[j]);
    }
    alone_ = {joint.coefficients(), {patterns_[0].shape}, joint.strength()};
    for (std::size_t i = 0; i < patterns_.size(); i++) {
      for (const int channel : patterns_[i].channels) alone_.summary.channels.push_back(channel);
      for (const float weight : patterns_[i].weights)
        alone_.summary.weights.push_back(static_cast<float>(alone_.coefficients[i] * weight));
    }
  });
  return alone_;
}

Pattern Look::appearance() const {
  Pattern mean{summary().shape};
  for (const int channel : null_channels_) {
    mean.channels.push_back(static_cast<int>(mean.channels.size()));
    for (int y = 0; y < mean.shape.rows; y++)
      for (int x = 0; x < mean.shape.columns; x++) {
        double sum = 0;
        for (std::size_t i = 0; i < patterns_.size(); i++)
          sum += alone().coefficients[i] * spreads()[i].line(channel, y + margin)[x + margin];
        mean.weights.push_back(static_cast<float>(sum));
      }
  }
  return mean;
}

}  // namespace sg::weberized
