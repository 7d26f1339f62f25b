#include "runtime/data_models/filters/network.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "runtime/data_models/filters/vectorised.h"

namespace sg::filters {
namespace {

using Floats = std::vector<float>;

constexpr int passes = 20;
constexpr int batches_in_a_pass = 2000;
constexpr float first_rate = 0.01F;
constexpr float weight_decay = 1e-5F;

/// Explicit vectors keep the sums in registers, which the vectoriser does not manage.
SG_VECTORISED void rectify(const float* weights, std::span<const Lanes> inputs, Lanes& activity) {
  constexpr int width = 8;
  using Vector [[gnu::vector_size(width * sizeof(float))]] = float;
  Vector sums[lanes / width];  // NOLINT(modernize-avoid-c-arrays): a template would drop the attribute.
#pragma GCC unroll 8
  for (Vector& sum : sums) sum = Vector{} + weights[inputs.size()];
  for (const Lanes& input : inputs) {
    const float weight = *weights++;
#pragma GCC unroll 8
    for (int x = 0; x < lanes; x += width) {
      Vector values;
      std::memcpy(&values, &input[x], sizeof values);
      sums[x / width] += weight * values;
    }
  }
#pragma GCC unroll 8
  for (int x = 0; x < lanes; x += width) {
    const Vector positive = sums[x / width] > 0 ? sums[x / width] : 0;
    std::memcpy(&activity[x], &positive, sizeof positive);
  }
}

SG_VECTORISED void add_scaled(Lanes& __restrict sum, const Lanes& values, float weight) {
  for (int x = 0; x < lanes; x++) sum[x] += weight * values[x];
}

SG_VECTORISED float dot(const Lanes& a, const Lanes& b) {
  constexpr int width = 8;
  std::array<float, width> sums{};
  for (int x = 0; x < lanes; x += width)
    for (int i = 0; i < width; i++) sums[i] += a[x + i] * b[x + i];
  return std::accumulate(sums.begin(), sums.end(), 0.0F);
}

/// Kingma and Ba's Adam, without its correction of the first steps.
class Optimiser {
 public:
  explicit Optimiser(Floats& weights) : weights_(weights), mean_(weights.size()), square_(weights.size(), 1e-4F) {}

  void step(const Floats& gradient, float rate) {
    for (std::size_t i = 0; i < weights_.size(); i++) {
      const float slope = gradient[i] + (weight_decay * weights_[i]);
      mean_[i] += 0.1F * (slope - mean_[i]);
      square_[i] += 0.002F * ((slope * slope) + 1e-12F - square_[i]);
      weights_[i] -= rate * mean_[i] / std::sqrt(square_[i]);
      if (std::abs(weights_[i]) < 1e-12F) weights_[i] = mean_[i] = 0;  // Denormal numbers are slow.
    }
  }

 private:
  Floats& weights_;
  Floats mean_, square_;
};

/// Of the mean logistic loss. `inputs` ends with a constant 1, for the biases.
void find_gradient(const Network& network, std::span<const Lanes> inputs, const Lanes& on, Network& gradient) {
  const std::span<const Lanes> features = inputs.first(network.features);
  Lanes error;
  network.apply(features, error);
  for (int x = 0; x < lanes; x++) error[x] = ((1 / (1 + std::exp(-std::max(error[x], -30.0F)))) - on[x]) / lanes;
  gradient.output.back() = dot(error, inputs.back());
  auto slope = gradient.hidden.begin();
  for (int unit = 0; unit < network.units(); unit++) {
    Lanes activity;
    network.activate(unit, features, activity);
    gradient.output[unit] = dot(error, activity);
    for (int x = 0; x < lanes; x++) activity[x] = (activity[x] > 0 ? network.output[unit] : 0) * error[x];
    for (const Lanes& input : inputs) *slope++ = dot(activity, input);
  }
}

struct Moments {
  double mean = 0;
  double deviation = 1;
};

Moments standardise(Examples& examples, int feature) {
  const auto count = static_cast<double>(examples.on.size());
  const auto for_each_value = [&](const auto& use) {
    for (std::size_t i = feature; i < examples.values.size(); i += examples.features) use(examples.values[i]);
  };
  double mean = 0;
  double variance = 0;
  for_each_value([&](float value) { mean += value / count; });
  for_each_value([&](float value) { variance += (value - mean) * (value - mean) / count; });
  const double deviation = variance > 1e-12 * mean * mean ? std::sqrt(variance) : 1;
  for_each_value([&](float& value) { value = static_cast<float>((value - mean) / deviation); });
  return {mean, deviation};
}

Floats random_weights(int count, int fan_in, Random& random) {
  std::normal_distribution<float> normal(0, 1 / std::sqrt(static_cast<float>(fan_in)));
  Floats weights(count);
  std::ranges::generate(weights, [&] { return normal(random); });
  return weights;
}

}  // namespace

void Network::activate(int unit, std::span<const Lanes> inputs, Lanes& activity) const {
  rectify(&hidden[static_cast<std::size_t>(unit) * (features + 1)], inputs, activity);
}

void Network::apply(std::span<const Lanes> inputs, Lanes& log_ratios) const {
  log_ratios.fill(output.back());
  Lanes activity;
  for (int unit = 0; unit < units(); unit++) {
    activate(unit, inputs, activity);
    add_scaled(log_ratios, activity, output[unit]);
  }
}

Network fit_network(Examples examples, int units, const std::function<void(int, int)>& progress) {
  const int features = examples.features;
  std::vector<Moments> moments(features);
  for (int feature = 0; feature < features; feature++) moments[feature] = standardise(examples, feature);

  Random random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): training must be repeatable.
  Network network{features, random_weights(units * (features + 1), features, random),
                  random_weights(units + 1, units, random)};
  Network gradient = network;
  Optimiser hidden(network.hidden);
  Optimiser output(network.output);
  std::vector<Lanes> inputs(features + 1);
  inputs.back().fill(1);
  Lanes on;
  // A few examples are not gone over so often that the network learns them by heart.
  const auto batches = static_cast<int>(std::clamp<std::size_t>(examples.on.size() / lanes, 100, batches_in_a_pass));
  for (int batch = 0; batch < passes * batches; batch++) {
    if (batch % batches == 0) progress((batch / batches) + 1, passes);
    for (int x = 0; x < lanes; x++) {
      const std::size_t example = random() % examples.on.size();
      on[x] = examples.on[example] ? 1 : 0;
      for (int feature = 0; feature < features; feature++)
        inputs[feature][x] = examples.values[(example * features) + feature];
    }
    find_gradient(network, inputs, on, gradient);
    const float rate = first_rate * (1 - (static_cast<float>(batch) / static_cast<float>(passes * batches)));
    hidden.step(gradient.hidden, rate);
    output.step(gradient.output, rate);
  }

  for (std::size_t row = 0; row < network.hidden.size(); row += features + 1) {
    for (int feature = 0; feature < features; feature++) {
      float& weight = network.hidden[row + feature];
      weight /= static_cast<float>(moments[feature].deviation);
      network.hidden[row + features] -= weight * static_cast<float>(moments[feature].mean);
    }
  }
  const auto positives = static_cast<double>(std::ranges::count(examples.on, true));
  network.output.back() -=
      static_cast<float>(std::log(positives / (static_cast<double>(examples.on.size()) - positives)));
  return network;
}

}  // namespace sg::filters
