#include "runtime/data_models/templates/texture.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/data_models/templates/mixture.h"

namespace sg::templates {
namespace {

constexpr std::size_t most_windows = 1000;
constexpr int sweeps = 500;
constexpr int reach = 3;  ///< Noise points either side of a sample.
constexpr int taps = (2 * reach) + 1;

/// Half the mean squared difference between pixels this far apart along either axis.
double semivariance(std::span<const float> window, const Shape& shape, int distance) {
  double sum = 0;
  double count = 0;
  const auto add = [&](int from, int to) {
    sum += std::pow(double{window[from]} - window[to], 2);
    count++;
  };
  for (int pixel = 0; pixel < shape.pixels(); pixel++) {
    if (pixel % shape.columns >= distance) add(pixel, pixel - distance);
    if (pixel / shape.columns >= distance) add(pixel, pixel - (distance * shape.columns));
  }
  return sum / count / 2;
}

/// How one sample of an axis draws on the noise points from `first` on. The weights have unit length.
struct Kernel {
  std::ptrdiff_t first = 0;
  std::array<float, taps> weights{};
};

/// The noise is as coarse as the blur allows, so a wide blur costs no more than a narrow one.
std::vector<Kernel> kernels_along(int samples, double spacing, double blur) {
  const double apart = std::max({blur, 1.0, spacing});
  std::vector<Kernel> kernels;
  for (int sample = 0; sample < samples; sample++) {
    const double at = sample * spacing / apart;
    Kernel& kernel = kernels.emplace_back(Kernel{std::lround(at)});
    float squares = 0;
    for (int tap = 0; tap < taps; tap++) {
      const double gap = (static_cast<double>(kernel.first + tap - reach) - at) * apart / blur;
      kernel.weights[tap] = static_cast<float>(std::exp(-gap * gap / 2));
      squares += kernel.weights[tap] * kernel.weights[tap];
    }
    for (float& weight : kernel.weights) weight /= std::sqrt(squares);
  }
  return kernels;
}

}  // namespace

double median(std::vector<double> values) {
  const auto middle = values.begin() + (std::ssize(values) / 2);
  std::ranges::nth_element(values, middle);
  return *middle;
}

Texture Texture::fitted(std::span<const float> windows, const Shape& shape, double contrast) {
  const std::size_t pixels = shape.pixels();
  const std::size_t count = windows.size() / pixels;
  // Each row asks that the blurs' semivariances at one distance, as shares of the measured one, add up to 1.
  std::vector<std::array<double, blurs.size()>> rows;
  for (int distance = 1; distance < std::max(shape.columns, shape.rows); distance += 1 + (distance / 4)) {
    std::vector<double> measured;
    for (std::size_t i = 0; i < count; i += 1 + (count / most_windows)) {
      const std::span<const float> window = windows.subspan(i * pixels, pixels);
      measured.push_back(semivariance(window, shape, distance) / std::pow(spread_of(window).deviation, 2));
    }
    std::erase_if(measured, [](double value) { return !std::isfinite(value); });
    const double typical = measured.empty() ? 1 : std::max(median(measured), 1e-3);
    std::ranges::transform(blurs, rows.emplace_back().begin(),
                           [&](double blur) { return -std::expm1(-std::pow(distance / (2 * blur), 2)) / typical; });
  }
  // Least squares by coordinate descent, with no variance below 0.
  std::array<double, blurs.size()> variances{};
  std::vector<double> residuals(rows.size(), 1);
  const double widest = std::max(shape.columns, shape.rows) / 2.0;  // A window says nothing of wider blurs.
  for (int sweep = 0; sweep < sweeps; sweep++)
    for (std::size_t level = 0; level < blurs.size() && blurs[level] <= widest; level++) {
      double along = 0;
      double length = 0;
      for (std::size_t row = 0; row < rows.size(); row++) {
        along += rows[row][level] * residuals[row];
        length += rows[row][level] * rows[row][level];
      }
      const double change = std::max(along / length, -variances[level]);
      variances[level] += change;
      for (std::size_t row = 0; row < rows.size(); row++) residuals[row] -= change * rows[row][level];
    }
  Texture texture;
  std::ranges::transform(variances, texture.deviations.begin(), [&](double one) { return contrast * std::sqrt(one); });
  return texture;
}

void Texture::add_to(std::span<float> channel, const ImageLayout& layout, double pitch, Random& random) const {
  std::normal_distribution<float> normal;
  for (std::size_t level = 0; level < blurs.size(); level++) {
    if (deviations[level] == 0) continue;
    const std::vector<Kernel> across = kernels_along(layout.size[0], layout.spacing[0] / pitch, blurs[level]);
    const std::vector<Kernel> down = kernels_along(layout.size[1], layout.spacing[1] / pitch, blurs[level]);
    std::vector<float> line(across.back().first + taps);
    std::vector<float> noise(line.size() * (down.back().first + taps));
    for (float& value : noise) value = static_cast<float>(deviations[level]) * normal(random);
    auto out = channel.begin();
    for (const Kernel& row : down) {
      std::ranges::fill(line, 0);
      for (int tap = 0; tap < taps; tap++)
        for (std::size_t x = 0; x < line.size(); x++)
          line[x] += row.weights[tap] * noise[((row.first + tap) * line.size()) + x];
      for (const Kernel& column : across)
        *out++ += std::inner_product(column.weights.begin(), column.weights.end(), &line[column.first], 0.0F);
    }
  }
}

}  // namespace sg::templates
