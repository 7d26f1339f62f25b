#include "runtime/data_models/templates/dense.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

#include "runtime/data_models/windows/vectorised.h"

namespace sg::templates {
namespace {

using Row = Correlator::Row;
constexpr int run = Correlator::run;
constexpr int mantissa_bits = 23;
constexpr float ln2 = std::numbers::ln2_v<float>;
/// Samples in one band of rows, so that memory does not grow with the image.
constexpr std::ptrdiff_t band_samples = 1 << 17;

/// For a positive, normal x. Unlike std::log, it vectorises.
[[gnu::always_inline]] inline float quick_log(float x) {
  const auto bits = std::bit_cast<std::int32_t>(x);
  const std::int32_t power = (bits - std::bit_cast<std::int32_t>(std::numbers::sqrt2_v<float> / 2)) >> mantissa_bits;
  const auto mantissa = std::bit_cast<float>(bits - (power << mantissa_bits));
  const float z = (mantissa - 1) / (mantissa + 1);
  const float q = z * z;
  return (static_cast<float>(power) * ln2) + (z * (2 + (q * ((2 / 3.0F) + (q * ((2 / 5.0F) + (q * (2 / 7.0F))))))));
}

/// For x ≤ 0.
[[gnu::always_inline]] inline float quick_exp(float x) {
  const float limited = x > -60 ? x : -60;
  const auto power = static_cast<std::int32_t>((limited * (1 / ln2)) - 0.5F);
  const float r = limited - (static_cast<float>(power) * ln2);
  const float series = 1 + (r * (1 + (r * (0.5F + (r * ((1 / 6.0F) + (r * ((1 / 24.0F) + (r * (1 / 120.0F))))))))));
  return std::bit_cast<float>(std::bit_cast<std::int32_t>(series) + (power << mantissa_bits));
}

/// log(share × on(s) / off(s)) = constant + a log(1 + s) + b log(1 − s) + tail log(1 + ((atanh(s) − centre) × reach)²).
struct Term {
  float constant, a, b, tail, centre, reach;
};

Term term_of(const Component& component) {
  const auto& [share, pattern, direction, on, off] = component;
  return {static_cast<float>(std::log(share * (1 - unlike_any)) + on.log_constant() - off.log_constant()),
          static_cast<float>(on.a),
          static_cast<float>(on.b),
          static_cast<float>((off.freedom + 1) / 2),
          static_cast<float>(off.centre),
          static_cast<float>(1 / (off.scale * std::sqrt(off.freedom)))};
}

/// Turns the sums of a run into log ratios. `logs` has a row for each term to work in.
SG_WIDE_LOOPS void mix(const Correlator& sums, float pixels, std::span<const Term> terms, Row* __restrict logs,
                       float* __restrict out) {
  const auto floor = static_cast<float>(std::log(unlike_any));
  Row energy;
  Row factor;
  Row peak;
  Row total;
  for (int x = 0; x < run; x++) {
    energy[x] = sums.squares()[x] - (sums.sums()[x] * (sums.sums()[x] / pixels));
    factor[x] = energy[x] > std::numeric_limits<float>::min() ? 1 / std::sqrt(energy[x]) : 0;
    peak[x] = floor;
  }
  for (std::size_t k = 0; k < terms.size(); k++) {
    const Term term = terms[k];
    const Row& products = sums.products(k);
    for (int x = 0; x < run; x++) {
      float s = products[x] * factor[x];
      s = s < greatest_correlation ? s : greatest_correlation;
      s = s > -greatest_correlation ? s : -greatest_correlation;
      const float up = quick_log(1 + s);
      const float down = quick_log(1 - s);
      const float t = (((up - down) / 2) - term.centre) * term.reach;
      const float value = term.constant + (term.a * up) + (term.b * down) + (term.tail * quick_log(1 + (t * t)));
      logs[k][x] = value;
      peak[x] = value > peak[x] ? value : peak[x];
    }
  }
  for (int x = 0; x < run; x++) total[x] = quick_exp(floor - peak[x]);
  for (std::size_t k = 0; k < terms.size(); k++)
    for (int x = 0; x < run; x++) total[x] += quick_exp(logs[k][x] - peak[x]);
  for (int x = 0; x < run; x++)
    out[x] = std::abs(energy[x]) <= std::numeric_limits<float>::max() ? peak[x] + quick_log(total[x]) : 0;
}

/// A band of the image, resampled once for each phase of a window's pixels among the points. Neighbouring windows then
/// start at neighbouring floats, whatever the step.
struct Band {
  Shape window;
  int step = 1;
  Shape phases;
  Shape size;

  [[nodiscard]] std::ptrdiff_t area() const { return std::ptrdiff_t{size.columns} * size.rows; }
  [[nodiscard]] std::ptrdiff_t offset(int pixel) const {
    const int x = pixel % window.columns;
    const int y = pixel / window.columns;
    return ((((y % step) * phases.columns) + (x % step)) * area()) + (std::ptrdiff_t{y / step} * size.columns) +
           (x / step);
  }

  void fill(const Octaves& image, const Lattice& points, int top, int rows, float* out) const {
    const Lattice pixels =
        window.round(points.at(0, top), {.across = {points.across[0] / step, points.across[1] / step},
                                         .down = {points.down[0] / step, points.down[1] / step}});
    for (int y = 0; y < phases.rows; y++)
      for (int x = 0; x < phases.columns; x++, out += area())
        image.sample({pixels.at(x, y), points.across, points.down}, pixels.pitch(), size.columns,
                     rows + ((window.rows - 1) / step), out);
  }
};

}  // namespace

ScoreMap log_ratios_on(const LatticeBlock& points, int step, const Octaves& image, const Mixture& mixture,
                       Lanes lanes) {
  const Shape& window = mixture.shape;
  const Shape phases{std::min(step, window.columns), std::min(step, window.rows)};
  const int stride = points.columns + ((window.columns - 1) / step);
  const int margin = (window.rows - 1) / step;
  const int height =
      std::min(points.rows, std::max(static_cast<int>(band_samples / stride / phases.pixels()), (4 * margin) + 1));
  const Band band{window, step, phases, {stride, height + margin}};

  std::vector<std::ptrdiff_t> offsets;
  for (const int pixel : mixture.mask) offsets.push_back(band.offset(pixel));
  Correlator correlator(mixture, std::move(offsets), lanes);
  std::vector<Term> terms;
  for (const Component& component : mixture.components) terms.push_back(term_of(component));
  std::vector<Row> logs(terms.size());
  std::vector<float> samples((phases.pixels() * band.area()) + run);
  std::vector<float> ratios(band.area() + run);

  ScoreMap map{points.columns, points.rows};
  map.values.reserve(static_cast<std::size_t>(map.columns) * map.rows);
  for (int top = 0; top < map.rows; top += height) {
    const int rows = std::min(height, map.rows - top);
    band.fill(image, points.lattice, top, rows, samples.data());
    // The rows are taken as one long line, and the windows that straddle two of them are thrown away.
    for (std::ptrdiff_t at = 0; at < (std::ptrdiff_t{rows - 1} * stride) + map.columns; at += run) {
      correlator.correlate(&samples[at]);
      mix(correlator, static_cast<float>(mixture.mask.size()), terms, logs.data(), &ratios[at]);
    }
    for (std::ptrdiff_t row = 0; row < rows; row++)
      map.values.insert(map.values.end(), &ratios[row * stride], &ratios[(row * stride) + map.columns]);
  }
  return map;
}

}  // namespace sg::templates
