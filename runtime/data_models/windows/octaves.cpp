#include "runtime/data_models/windows/octaves.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "runtime/data_models/pixel_model.h"
#include "runtime/data_models/windows/vectorised.h"
#include "runtime/support/error.h"

namespace sg::windows {
namespace {

/// An octave serves samples from this many of its own apart, up to twice that.
constexpr double finest_use = 0.9;

/// Two neighbouring samples, and the second one's share.
struct Between {
  int low = 0;
  int high = 0;
  float share = 0;
};

Between between(double coordinate, int size) {
  const double inside = std::clamp(coordinate, 0.0, size - 1.0);
  const int low = static_cast<int>(inside);
  return {low, std::min(low + 1, size - 1), static_cast<float>(inside - low)};
}

float mix(float low, float high, float share) { return low + (share * (high - low)); }

SG_WIDE_LOOPS void mix_rows(const float* low, const float* high, float share, int count, float* __restrict out) {
  for (int x = 0; x < count; x++) out[x] = mix(low[x], high[x], share);
}

float range_of(std::span<const float> values) {
  float least = std::numeric_limits<float>::max();
  float greatest = -least;
  for (const float value : values) {
    if ((value >= least && value <= greatest) || !std::isfinite(value)) continue;
    least = std::min(least, value);
    greatest = std::max(greatest, value);
  }
  return std::max(greatest - least, 0.0F);
}

std::span<const float> picture_of(FeatureCache& cache, std::optional<int> channel) {
  const ImageLayout& layout = cache.image().layout;
  if (layout.size[2] > 1) throw Error("it takes a picture, and this is a volume");
  if (!channel && layout.kind == ImageLayout::Kind::Values && layout.channels > 1)
    throw Error(fmt::format("it takes a picture or an array of one channel, and this has {}", layout.channels));
  return samples_of(cache, channel);
}

std::string key_of(std::optional<int> channel) { return fmt::format("octaves {}", channel.value_or(-1)); }

}  // namespace

std::vector<float> halve(const float* values, std::ptrdiff_t width, std::ptrdiff_t height) {
  const std::ptrdiff_t half_width = (width + 1) / 2;
  std::vector<float> half(half_width * ((height + 1) / 2));
  std::vector<float> row(width + 2);
  for (std::ptrdiff_t y = 0; y < height; y += 2) {
    const float* middle = values + (y * width);
    const float* above = y > 0 ? middle - width : middle;
    const float* below = y + 1 < height ? middle + width : middle;
    for (std::ptrdiff_t x = 0; x < width; x++) row[x + 1] = (0.25F * (above[x] + below[x])) + (0.5F * middle[x]);
    row[0] = row[1];
    row[width + 1] = row[width];
    float* out = &half[y / 2 * half_width];
    for (std::ptrdiff_t x = 0; x < half_width; x++)
      out[x] = (0.25F * (row[2 * x] + row[(2 * x) + 2])) + (0.5F * row[(2 * x) + 1]);
  }
  return half;
}

int halvings_for(const ImageLayout& layout, double detail) {
  constexpr double most = 30;
  const double halvings = std::log2(detail / (finest_use * std::max(layout.spacing[0], layout.spacing[1])));
  return static_cast<int>(std::clamp(halvings, 0.0, most));
}

Point Lattice::locate(const Point& point) const {
  const double x = point[0] - origin[0];
  const double y = point[1] - origin[1];
  const double area = (across[0] * across[0]) + (across[1] * across[1]);
  return {((x * across[0]) + (y * across[1])) / area, ((x * down[0]) + (y * down[1])) / area};
}

double Lattice::pitch() const { return std::hypot(across[0], across[1]); }

Octaves::Octaves(const ImageLayout& layout, std::span<const float> brightness, const Statistics* of_whole_image)
    : layout_(layout),
      brightness_(brightness),
      octaves_{{layout.size[0], layout.size[1]}},
      range_(of_whole_image != nullptr ? static_cast<float>(of_whole_image->range()) : range_of(brightness)) {
  while (std::max(octaves_.back().width, octaves_.back().height) > 1) {
    const Octave& last = octaves_.back();
    octaves_.push_back({(last.width + 1) / 2, (last.height + 1) / 2, halve(values_of(last), last.width, last.height)});
  }
}

void Octaves::sample(const Lattice& lattice, double detail, int columns, int rows, float* out) const {
  const int index = std::min(halvings_for(layout_, detail), static_cast<int>(octaves_.size()) - 1);
  const Octave& octave = octaves_[index];
  const Point density{std::ldexp(1 / layout_.spacing[0], -index), std::ldexp(1 / layout_.spacing[1], -index)};
  const auto x_of = [&](int column, int row) { return between(lattice.at(column, row)[0] * density[0], octave.width); };
  const auto y_of = [&](int column, int row) {
    return between(lattice.at(column, row)[1] * density[1], octave.height);
  };
  const auto line = [&](std::ptrdiff_t y) { return values_of(octave) + (y * octave.width); };

  if (!lattice.upright()) {
    for (int row = 0; row < rows; row++)
      for (int column = 0; column < columns; column++) {
        const Between x = x_of(column, row);
        const Between y = y_of(column, row);
        *out++ = mix(mix(line(y.low)[x.low], line(y.high)[x.low], y.share),
                     mix(line(y.low)[x.high], line(y.high)[x.high], y.share), x.share);
      }
    return;
  }
  std::vector<Between> xs(columns);
  for (int column = 0; column < columns; column++) xs[column] = x_of(column, 0);
  const int first = std::min(xs.front().low, xs.back().low);
  const int count = std::max(xs.front().high, xs.back().high) - first + 1;
  std::vector<float> mixed(count);
  for (int row = 0; row < rows; row++) {
    const Between y = y_of(0, row);
    mix_rows(line(y.low) + first, line(y.high) + first, y.share, count, mixed.data());
    for (const Between& x : xs) *out++ = mix(mixed[x.low - first], mixed[x.high - first], x.share);
  }
}

const Octaves& octaves_of(FeatureCache& cache, std::optional<int> channel) {
  const std::span<const float> picture = picture_of(cache, channel);
  const std::string key = key_of(channel);
  return cache.shared(key, [&] { return Octaves(cache.image().layout, picture, cache.of_whole_image(key, picture)); });
}

void survey_octaves(FeatureCache& cache, std::optional<int> channel) {
  cache.of_whole_image(key_of(channel), picture_of(cache, channel));
}

}  // namespace sg::windows
