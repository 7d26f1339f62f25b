#include "runtime/data_models/hog/fit.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/data_models/windows/vectorised.h"

namespace sg::hog {
namespace {

constexpr float per_byte = 1.0F / 300;
constexpr double full_rate = 30;      ///< Divided by the window's cells.
constexpr double decay = 0.3;         ///< The penalty on the weights' squared length, over a whole pass.
constexpr float placing = 1.5F;       ///< The weight of saying where an object is, beside that it is there.
constexpr float negligible = 0.004F;  ///< A gradient that is not worth its time.
constexpr std::size_t decay_every = 32;

/// Where a window's cells lie among floats.
struct Walk {
  Shape shape;
  std::ptrdiff_t across = channels;
  std::ptrdiff_t down = 0;
};

Walk alone(const Shape& shape) { return {shape, channels, std::ptrdiff_t{shape.columns} * channels}; }
Walk within_positive(const Shape& shape) {
  return {shape, std::ptrdiff_t{2} * channels, std::ptrdiff_t{2} * Positive::shape_for(shape).columns * channels};
}

SG_WIDE_LOOPS void centre(const Cells& cells, const float* __restrict means, float* __restrict out) {
  const std::uint8_t* __restrict bytes = cells.data();
  for (std::size_t start = 0; start < cells.size(); start += channels)
    for (int i = 0; i < channels; i++) out[start + i] = (per_byte * static_cast<float>(bytes[start + i])) - means[i];
}

SG_WIDE_LOOPS float dot(const float* weights, const float* values, const Walk& walk) {
  std::array<float, channels> sums{};
  for (int row = 0; row < walk.shape.rows; row++)
    for (int column = 0; column < walk.shape.columns; column++, weights += channels) {
      const float* cell = values + (row * walk.down) + (column * walk.across);
#pragma GCC unroll 4
      for (int i = 0; i < channels; i++) sums[i] += weights[i] * cell[i];
    }
  constexpr int quarter = channels / 4;
  std::array<float, quarter> folded{};
  for (int i = 0; i < quarter; i++)
    folded[i] = (sums[i] + sums[i + quarter]) + (sums[i + (2 * quarter)] + sums[i + (3 * quarter)]);
  return std::accumulate(folded.begin(), folded.end(), 0.0F);
}

SG_WIDE_LOOPS void add(float* __restrict weights, const float* __restrict values, const Walk& walk, float times) {
  for (int row = 0; row < walk.shape.rows; row++)
    for (int column = 0; column < walk.shape.columns; column++, weights += channels) {
      const float* cell = values + (row * walk.down) + (column * walk.across);
      for (int i = 0; i < channels; i++) weights[i] += times * cell[i];
    }
}

float logistic(float score) { return 1 / (1 + std::exp(-score)); }

}  // namespace

// NOLINTNEXTLINE(cert-msc*): training is repeatable.
Fit::Fit(const Shape& shape)
    : shape_(shape), weights_(shape.features()), values_(Positive::shape_for(shape).features()) {}

void Fit::find_means() {
  std::array<double, channels> sums{};
  double cells = 0;
  for (const Positive& positive : positives)
    for (std::size_t start = 0; start < positive.cells.size(); start += channels, cells++)
      for (int i = 0; i < channels; i++) sums[i] += positive.cells[start + i];
  for (const double sum : sums) means_.push_back(static_cast<float>(per_byte * sum / cells));
}

const float* Fit::window_at(int index) const {
  return &values_[std::size_t{channels} * (((index / side) * Positive::shape_for(shape_).columns) + (index % side))];
}

Fit::Scores Fit::score(const Positive& positive) {
  centre(positive.cells, means_.data(), values_.data());
  Scores scores{};
  for (int i = 0; i < side * side; i++) scores[i] = bias_ + dot(weights_.data(), window_at(i), within_positive(shape_));
  return scores;
}

void Fit::learn(const Positive& positive, float rate) {
  Scores shares = score(positive);
  const float best = std::ranges::max(shares);
  for (float& share : shares) share = std::exp(share - best);
  const float total = std::accumulate(shares.begin(), shares.end(), 0.0F);
  const float missed = logistic(-best - std::log(total));
  for (int i = 0; i < side * side; i++) {
    const auto near = [&](int place, int axis) {
      return std::max(0.0, 1 - std::abs(place - play - positive.truth[axis]));
    };
    const auto wanted = static_cast<float>(near(i % side, 0) * near(i / side, 1));
    const float share = shares[i] / total;
    const float gradient = (placing * (wanted - share)) + (missed * share);
    if (std::abs(gradient) > negligible) add(weights_.data(), window_at(i), within_positive(shape_), rate * gradient);
  }
  bias_ += rate * missed;
}

void Fit::learn(const Cells& negative, float rate) {
  centre(negative, means_.data(), values_.data());
  const float gradient = -logistic(bias_ + dot(weights_.data(), values_.data(), alone(shape_)));
  if (-gradient > negligible) add(weights_.data(), values_.data(), alone(shape_), rate * gradient);
  bias_ += rate * gradient;
}

void Fit::descend(double from, double to) {
  if (means_.empty()) find_means();
  std::vector<std::size_t> order(positives.size() + negatives.size());
  for (std::size_t i = 0; i < order.size(); i++) {
    order[i] = i;
    std::swap(order[i], order[random_() % (i + 1)]);
  }
  const auto count = static_cast<double>(order.size());
  for (std::size_t i = 0; i < order.size(); i++) {
    const double rate =
        full_rate / (shape_.columns * shape_.rows) * std::lerp(from, to, static_cast<double>(i) / count);
    if (order[i] < positives.size())
      learn(positives[order[i]], static_cast<float>(rate));
    else
      learn(negatives[order[i] - positives.size()], static_cast<float>(rate));
    if (i % decay_every != 0) continue;
    const auto kept = static_cast<float>(std::exp(-rate * decay * decay_every / count));
    for (float& weight : weights_) weight *= kept;
  }
}

Filter Fit::filter() const {
  float greatest = std::numeric_limits<float>::epsilon();
  for (const float weight : weights_) greatest = std::max(greatest, std::abs(weight));
  const float step = greatest / std::numeric_limits<std::int8_t>::max();
  Filter filter{.shape = shape_, .unit = step * per_byte, .bias = bias_};
  for (std::size_t i = 0; i < weights_.size(); i++) {
    const float steps = std::round(weights_[i] / step);
    filter.weights.push_back(static_cast<std::int8_t>(steps));
    filter.bias -= step * steps * means_[i % channels];
  }
  return filter;
}

std::vector<float> Fit::positive_scores() {
  std::vector<float> scores;
  scores.reserve(positives.size());
  for (const Positive& positive : positives) scores.push_back(std::ranges::max(score(positive)));
  return scores;
}

}  // namespace sg::hog
