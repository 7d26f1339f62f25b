#include "runtime/data_models/weberized/look.h"

#include <algorithm>

namespace sg::weberized {
namespace {

/// The pattern convolved with the covariance, with room round it for another pattern that just reaches that.
Level spread(const Pattern& pattern, const Covariance& null) {
  const auto [across, down] = null.reach;
  const Shape half{across + (pattern.shape.columns / 2), down + (pattern.shape.rows / 2)};
  const Shape middle{half.columns + Level::reach, half.rows + Level::reach};
  const auto filters = static_cast<int>(null.filters.size());
  Level result({(2 * middle.columns) + 1, (2 * middle.rows) + 1}, filters);
  Level covariances({(2 * half.columns) + 1, (2 * half.rows) + 1}, filters);
  for (int k = 0; k < filters; k++) {
    for (const int l : pattern.channels)
      for (int y = -down; y <= down; y++)
        for (int x = -across; x <= across; x++)
          covariances.line(l, half.rows + y)[half.columns + x] = null.at(k, l, x, y);
    Responses responses(covariances, {&pattern, 1});
    responses.cover_all();
    // A cell that lies before the brick sees the brick lie after it.
    for (int y = -half.rows; y <= half.rows; y++)
      std::reverse_copy(responses.line(0, half.rows - y),
                        responses.line(0, half.rows - y) + covariances.shape().columns,
                        result.line(k, middle.rows + y) + Level::reach);
  }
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
    Weighing weighing;
    for (std::size_t j = 0; j < patterns_.size(); j++) {
      std::vector<double> covariances;
      for (std::size_t i = 0; i <= j; i++) covariances.push_back(own.at(i, j, 0, 0));
      weighing.add(covariances, means_[j]);
    }
    alone_ = {weighing.weights(), {patterns_[0].shape}, weighing.strength()};
    for (double& weight : alone_.coefficients) weight = alone_.strength > 0 ? weight / alone_.strength : 0;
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
  const int left = (spreads()[0].shape().columns / 2) - (mean.shape.columns / 2);
  const int top = (spreads()[0].shape().rows / 2) - (mean.shape.rows / 2);
  for (const int channel : null_channels_) {
    mean.channels.push_back(static_cast<int>(mean.channels.size()));
    for (int y = 0; y < mean.shape.rows; y++)
      for (int x = 0; x < mean.shape.columns; x++) {
        double sum = 0;
        for (std::size_t i = 0; i < patterns_.size(); i++)
          sum += alone().coefficients[i] * spreads()[i].line(channel, top + y)[left + x];
        mean.weights.push_back(static_cast<float>(sum));
      }
  }
  return mean;
}

}  // namespace sg::weberized
