#include "runtime/data_models/filters/smoothing.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/data_models/filters/vectorised.h"

namespace sg::filters {
namespace {

using Floats = std::vector<float>;
using Size = std::array<int, 3>;

/// An array seen along one axis, as [outer, length, inner].
struct Along {
  Along(const Size& size, int axis) : length(size[axis]) {
    for (int other = 0; other < 3; other++)
      if (other != axis) (other < axis ? inner : outer) *= size[other];
  }
  [[nodiscard]] std::int64_t mirrored(std::int64_t i) const {
    if (i >= 0 && i < length) return i;
    const std::int64_t within = (i < 0 ? -1 - i : i) % (2 * length);
    return within < length ? within : (2 * length) - 1 - within;
  }
  std::int64_t outer = 1, length, inner = 1;
};

/// In samples. Past the length of the axis, a wider window sees nothing new.
int reach(double distance, const ImageLayout& layout, int axis) {
  return static_cast<int>(std::min<double>(std::round(distance / layout.spacing[axis]), layout.size[axis]));
}

/// The middle tap, then one side. The middle one is halved, since each is applied to a pair.
Floats half_gaussian(double sigma, int radius) {
  Floats taps(radius + 1, 0.5F);
  for (int i = 1; i <= radius; i++) taps[i] = static_cast<float>(std::exp(-0.5 * (i / sigma) * (i / sigma)));
  const float total = 2 * std::accumulate(taps.begin(), taps.end(), 0.0F);
  for (float& tap : taps) tap /= total;
  return taps;
}

SG_VECTORISED void add_pair(float* __restrict sum, const float* a, const float* b, float weight, std::int64_t count) {
  for (std::int64_t i = 0; i < count; i++) sum[i] += weight * (a[i] + b[i]);
}

/// The result is longer by the margin at each end of the axis.
Floats convolve(std::span<const float> values, const Along& along, const Floats& taps) {
  const std::int64_t length = along.length + 2;
  const std::int64_t inner = along.inner;
  const std::int64_t radius = std::ssize(taps) - 1;
  Floats result(along.outer * length * inner);
  Floats line(inner == 1 ? length + (2 * radius) : 0);
  for (std::int64_t block = 0; block < along.outer; block++) {
    const float* from = &values[block * along.length * inner];
    float* to = &result[block * length * inner];
    if (inner == 1) {
      std::copy_n(from, along.length, &line[radius + 1]);
      for (std::int64_t i = 0; i <= radius; i++) {
        line[radius - i] = from[along.mirrored(-1 - i)];
        line[radius + 1 + along.length + i] = from[along.mirrored(along.length + i)];
      }
      for (std::int64_t k = 0; k <= radius; k++) add_pair(to, &line[radius - k], &line[radius + k], taps[k], length);
      continue;
    }
    for (std::int64_t i = 0; i < length; i++)
      for (std::int64_t k = 0; k <= radius; k++)
        add_pair(to + (i * inner), from + (along.mirrored(i - 1 - k) * inner),
                 from + (along.mirrored(i - 1 + k) * inner), taps[k], inner);
  }
  return result;
}

/// Running sums make its cost independent of the radius.
void slide_mean(const float* from, float* to, const Along& along, int radius, std::vector<double>& sums) {
  const std::int64_t inner = along.inner;
  const double share = 1.0 / ((2.0 * radius) + 1);
  const auto row = [&](std::int64_t i) { return from + (along.mirrored(i) * inner); };
  if (inner == 1) {
    double sum = 0;
    for (std::int64_t k = -radius - 1; k < radius; k++) sum += *row(k);
    for (std::int64_t i = 0; i < along.length; i++) {
      sum += double{*row(i + radius)} - *row(i - radius - 1);
      to[i] = static_cast<float>(sum * share);
    }
    return;
  }
  sums.assign(inner, 0);
  for (std::int64_t k = -radius - 1; k < radius; k++)
    std::transform(sums.begin(), sums.end(), row(k), sums.begin(), std::plus());
  for (std::int64_t i = 0; i < along.length; i++, to += inner) {
    const float* entering = row(i + radius);
    const float* leaving = row(i - radius - 1);
    for (std::int64_t j = 0; j < inner; j++) {
      sums[j] += double{entering[j]} - leaving[j];
      to[j] = static_cast<float>(sums[j] * share);
    }
  }
}

Floats box_mean(const ImageLayout& layout, Floats values, double radius) {
  Floats result(values.size());
  std::vector<double> sums;
  for (int axis = 0; axis < 3; axis++) {
    const Along along(layout.size, axis);
    if (along.length == 1) continue;
    for (std::size_t start = 0; start < values.size(); start += along.length * along.inner)
      slide_mean(&values[start], &result[start], along, std::max(1, reach(radius, layout, axis)), sums);
    values.swap(result);
  }
  return values;
}

float mean_of_known(std::span<const float> values) {
  double sum = 0;
  std::int64_t known = 0;
  for (const float value : values) {
    sum += std::isfinite(value) ? value : 0;
    known += std::isfinite(value) ? 1 : 0;
  }
  return static_cast<float>(sum / static_cast<double>(std::max<std::int64_t>(known, 1)));
}

}  // namespace

Smoothed smooth(const ImageLayout& layout, std::span<const float> samples, double sigma) {
  Smoothed result;
  Size size = layout.size;
  std::int64_t stride = 1;
  for (int axis = 0; axis < 3; axis++) {
    if (size[axis] == 1) continue;
    result.values =
        convolve(samples, {size, axis}, half_gaussian(sigma / layout.spacing[axis], reach(3 * sigma, layout, axis)));
    samples = result.values;
    size[axis] += 2;
    result.stride[axis] = stride;
    result.origin += stride;
    stride *= size[axis];
  }
  if (result.values.empty()) result.values.assign(samples.begin(), samples.end());
  return result;
}

Floats local_contrast(const ImageLayout& layout, std::span<const float> samples, double radius,
                      const WholeImage& of_whole) {
  const auto mean = [](const Statistics* whole, std::span<const float> own) {
    return whole != nullptr ? static_cast<float>(whole->mean()) : mean_of_known(own);
  };
  const Statistics* all_samples = of_whole ? of_whole("samples", samples) : nullptr;
  Floats values(samples.begin(), samples.end());
  if (const auto missing = [](float value) { return !std::isfinite(value); }; std::ranges::any_of(values, missing))
    std::ranges::replace_if(values, missing, mean(all_samples, samples));
  if (radius == 0) return values;
  Floats spread = box_mean(layout, values, radius);
  for (std::size_t i = 0; i < values.size(); i++) {
    values[i] -= spread[i];
    spread[i] = std::abs(values[i]);
  }
  spread = box_mean(layout, std::move(spread), radius);
  // This keeps the faint noise of a flat region from being blown up.
  const float least = (0.1F * mean(of_whole ? of_whole("spread", spread) : nullptr, spread)) + 1e-30F;
  for (std::size_t i = 0; i < values.size(); i++) values[i] /= spread[i] + least;
  return values;
}

}  // namespace sg::filters
