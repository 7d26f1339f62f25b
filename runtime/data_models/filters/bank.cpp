#include "runtime/data_models/filters/bank.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "runtime/data_models/filters/vectorised.h"
#include "runtime/data_models/pixel_model.h"

namespace sg::filters {
namespace {

constexpr std::size_t max_scales = 16;
constexpr double surround_in_scales = 8;

/// Derivatives along the image's axes, in units of the scale. Only second[i][j] with j <= i is filled.
struct Jet {
  std::array<Lanes, 3> first;
  std::array<std::array<Lanes, 3>, 3> second;
};

SG_VECTORISED void differentiate(const float* __restrict at, const std::array<std::int64_t, 3>& stride,
                                 const std::array<float, 3>& unit, int axes, int count, Jet& __restrict jet) {
  for (int i = 0; i < axes; i++) {
    const std::int64_t a = stride[i];
    const float u = unit[i];
    for (int x = 0; x < count; x++) {
      jet.first[i][x] = 0.5F * u * (at[x + a] - at[x - a]);
      jet.second[i][i][x] = u * u * (at[x + a] + at[x - a] - (2 * at[x]));
    }
    for (int j = 0; j < i; j++) {
      const std::int64_t b = stride[j];
      const float uv = 0.25F * u * unit[j];
      for (int x = 0; x < count; x++)
        jet.second[i][j][x] = uv * (at[x + a + b] + at[x - a - b] - at[x + a - b] - at[x - a + b]);
    }
  }
}

SG_VECTORISED void add_scaled(Lanes& __restrict sum, const Lanes& values, double weight, int count) {
  for (int x = 0; x < count; x++) sum[x] += static_cast<float>(weight) * values[x];
}

/// Returns the next free feature.
Lanes* add_turned(const Jet& jet, const Frame& frame, int axes, int count, Lanes* feature) {
  for (int p = 0; p < axes; p++) {
    const Vector3& u = frame.axes[p];
    feature->fill(0);
    for (int i = 0; i < axes; i++) add_scaled(*feature, jet.first[i], u[i], count);
    feature++;
    for (int q = 0; q <= p; q++, feature++) {
      const Vector3& v = frame.axes[q];
      feature->fill(0);
      for (int i = 0; i < axes; i++)
        for (int j = 0; j <= i; j++)
          add_scaled(*feature, jet.second[i][j], (u[i] * v[j]) + (i != j ? u[j] * v[i] : 0), count);
    }
  }
  return feature;
}

/// The slope, the mean curvature, and how much the curvature varies with direction.
SG_VECTORISED void add_planar_invariants(const Jet& jet, int count, Lanes* __restrict feature) {
  const auto& h = jet.second;
  for (int x = 0; x < count; x++) {
    const float difference = (h[0][0][x] - h[1][1][x]) / 2;
    feature[0][x] = std::sqrt((jet.first[0][x] * jet.first[0][x]) + (jet.first[1][x] * jet.first[1][x]));
    feature[1][x] = (h[0][0][x] + h[1][1][x]) / 2;
    feature[2][x] = std::sqrt((difference * difference) + (h[1][0][x] * h[1][0][x]));
  }
}

/// Those three, and a skewness that tells a tube from a sheet.
SG_VECTORISED void add_solid_invariants(const Jet& jet, int count, Lanes* __restrict feature) {
  const auto& g = jet.first;
  const auto& h = jet.second;
  for (int x = 0; x < count; x++) {
    const float mean = (h[0][0][x] + h[1][1][x] + h[2][2][x]) / 3;
    const float xx = h[0][0][x] - mean;
    const float yy = h[1][1][x] - mean;
    const float zz = h[2][2][x] - mean;
    const float xy = h[1][0][x];
    const float xz = h[2][0][x];
    const float yz = h[2][1][x];
    const float variance = (((xx * xx) + (yy * yy) + (zz * zz)) / 2) + (xy * xy) + (xz * xz) + (yz * yz);
    const float determinant = (xx * yy * zz) + (2 * xy * xz * yz) - (xx * yz * yz) - (yy * xz * xz) - (zz * xy * xy);
    feature[0][x] = std::sqrt((g[0][x] * g[0][x]) + (g[1][x] * g[1][x]) + (g[2][x] * g[2][x]));
    feature[1][x] = mean;
    feature[2][x] = std::sqrt(variance);
    feature[3][x] = determinant / (variance + 1e-30F);
  }
}

bool turns(const Attribute& attribute) {
  return attribute.kind == Attribute::Kind::Angle || attribute.kind == Attribute::Kind::Direction;
}

const Symbol& symbol_of(const Arguments& arguments) {
  return arguments.model().grammar->symbols[arguments.model().planes[arguments.plane()].symbol];
}

std::vector<double> scales_of(Arguments& arguments) {
  std::vector<double> scales = arguments.tuple("scales", Arguments::Range::Positive);
  if (scales.size() > max_scales)
    arguments.refuse("scales", fmt::format("there are more than {} scales", max_scales), "keep about one an octave");
  if (scales.empty()) return {1, 2, 4};
  return scales;
}

}  // namespace

Bank::Bank(Arguments& arguments)
    : scales_(scales_of(arguments)),
      surround_(arguments.number("surround", Arguments::Range::NonNegative, surround_in_scales * largest_scale())),
      channel_(channel_argument(arguments)),
      axes_(symbol_of(arguments).axes),
      turned_(axes_ < 2 || std::ranges::any_of(symbol_of(arguments).attributes, turns)),
      frame_(frame_of(arguments.model(), arguments.plane())) {}

int Bank::features() const {
  const int derived = turned_ ? axes_ + (axes_ * (axes_ + 1) / 2) : axes_ + 1;
  return static_cast<int>(scales_.size()) * (1 + derived);
}

std::vector<double> Bank::settings() const {
  std::vector<double> settings{static_cast<double>(axes_), turned_ ? 1.0 : 0.0, channel_.value_or(-1) * 1.0, surround_};
  settings.insert(settings.end(), scales_.begin(), scales_.end());
  return settings;
}

std::span<const float> Bank::samples(FeatureCache& cache) const { return samples_of(cache, channel_); }

std::string Bank::key() const { return fmt::format("contrast {} {}", channel_.value_or(-1), surround_); }

Needs Bank::needs(const ImageLayout& image) const {
  constexpr double working_arrays = 5;
  const double sample = std::ranges::max(std::span(image.spacing).first(std::max(axes_, 1)));
  const double of_contrast = 2 * (surround_ + sample);
  return {.reach = of_contrast + (3 * largest_scale()) + (2 * sample),
          .survey_reach = of_contrast,
          .features = fmt::format("{} at {}", key(), largest_scale()),
          .feature_bytes = (static_cast<double>(scales_.size()) + working_arrays) * sizeof(float),
          .channel = channel_};
}

std::span<const float> Bank::contrast(FeatureCache& cache) const {
  const auto of_whole = [&](const char* name, std::span<const float> values) {
    return cache.of_whole_image(fmt::format("{} {}", key(), name), values);
  };
  return cache.shared(key(), [&] { return local_contrast(cache.image().layout, samples(cache), surround_, of_whole); });
}

std::vector<const Smoothed*> Bank::smoothed(FeatureCache& cache) const {
  const ImageLayout& layout = cache.image().layout;
  const std::span<const float> values = contrast(cache);
  std::vector<const Smoothed*> images;
  images.reserve(scales_.size());
  for (const double scale : scales_)
    images.push_back(
        &cache.shared(fmt::format("{} at {}", key(), scale), [&] { return smooth(layout, values, scale); }));
  return images;
}

void Bank::describe(std::span<const Smoothed* const> images, const ImageLayout& layout, const Offset& first, int count,
                    std::span<Lanes> features) const {
  Lanes* feature = features.data();
  Jet jet;  // NOLINT(cppcoreguidelines-pro-type-member-init): only what is filled is read.
  for (std::size_t scale = 0; scale < scales_.size(); scale++) {
    std::array<float, 3> unit{};
    for (int axis = 0; axis < axes_; axis++) unit[axis] = static_cast<float>(scales_[scale] / layout.spacing[axis]);
    const float* at = images[scale]->at(first);
    differentiate(at, images[scale]->stride, unit, axes_, count, jet);
    std::copy_n(at, count, (feature++)->begin());
    if (turned_) {
      feature = add_turned(jet, frame_, axes_, count, feature);
    } else {
      (axes_ == 2 ? add_planar_invariants : add_solid_invariants)(jet, count, feature);
      feature += axes_ + 1;
    }
  }
}

std::optional<Vector3> Bank::heading() const { return turned_ ? std::optional(frame_.axes[0]) : std::nullopt; }

double Bank::largest_scale() const { return std::ranges::max(scales_); }

}  // namespace sg::filters
