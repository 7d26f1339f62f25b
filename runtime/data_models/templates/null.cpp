#include "runtime/data_models/templates/null.h"

#include <algorithm>
#include <numeric>

#include "runtime/data_models/templates/mixture.h"

namespace sg::templates {
namespace {

constexpr float shrinkage = 0.2F;
constexpr Eigen::Index drawn_patches = 12000;
constexpr std::size_t one_smooth_in = 3;

/// The greatest difference between neighbouring pixels. Correlations ignore contrast, so this does too.
float roughness(const std::vector<float>& window, std::size_t columns) {
  float greatest = 0;
  for (std::size_t i = 0; i < window.size(); i++) {
    if (i % columns > 0) greatest = std::max(greatest, std::abs(window[i] - window[i - 1]));
    if (i >= columns) greatest = std::max(greatest, std::abs(window[i] - window[i - columns]));
  }
  return greatest / static_cast<float>(spread_of(window).deviation);
}

/// Indices into Examples::rest.
std::vector<std::size_t> chosen_windows(const Examples& examples) {
  std::vector<std::size_t> chosen(examples.rest.size());
  std::iota(chosen.begin(), chosen.end(), 0);
  if (examples.recipe.null != NullKind::Smooth) return chosen;
  std::vector<float> rough;
  for (const std::vector<float>& window : examples.rest)
    rough.push_back(roughness(window, examples.recipe.shape.columns));
  std::ranges::stable_sort(chosen, {}, [&](std::size_t i) { return rough[i]; });
  chosen.resize(chosen.size() / one_smooth_in);
  return chosen;
}

Matrix white_noise(Eigen::Index pixels) {
  Random random(pixels);
  std::normal_distribution<float> normal;
  Matrix noise(pixels, drawn_patches);
  for (float& value : std::span(noise.data(), noise.size())) value = normal(random);
  return noise;
}

/// Of the centred windows of a stationary field. Centring spoils the stationarity of a covariance, but not that of the
/// mean squared difference between two pixels, so that is what is averaged over each offset.
Matrix stationary_covariance(const Matrix& covariance, const Shape& shape) {
  const int span = (2 * shape.columns) - 1;
  const auto offset = [&](int i, int j) {
    const int x = (i % shape.columns) - (j % shape.columns) + shape.columns - 1;
    return (((i / shape.columns) - (j / shape.columns) + shape.rows - 1) * span) + x;
  };
  std::vector<double> sums(static_cast<std::size_t>(span) * ((2 * shape.rows) - 1));
  std::vector<double> counts(sums.size());
  const int pixels = shape.pixels();
  for (int j = 0; j < pixels; j++)
    for (int i = 0; i < pixels; i++) {
      sums[offset(i, j)] += covariance(i, j) - ((covariance(i, i) + covariance(j, j)) / 2);
      counts[offset(i, j)]++;
    }
  Matrix stationary(pixels, pixels);
  for (int j = 0; j < pixels; j++)
    for (int i = 0; i < pixels; i++) stationary(i, j) = static_cast<float>(sums[offset(i, j)] / counts[offset(i, j)]);
  const Vector means = stationary.rowwise().mean();
  const float mean = means.mean();
  for (int j = 0; j < pixels; j++) stationary.col(j).array() += mean - means[j] - means.array();
  return stationary;
}

}  // namespace

NullPatches::NullPatches(const Examples& examples) {
  const Shape& shape = examples.recipe.shape;
  const std::vector<std::size_t> chosen = chosen_windows(examples);
  Matrix all(shape.pixels(), std::ssize(chosen));
  std::vector<double> contrasts;
  for (Eigen::Index i = 0; i < all.cols(); i++) {
    std::ranges::copy(examples.rest[chosen[i]], &all(0, i));
    contrasts.push_back(spread_of(examples.rest[chosen[i]]).deviation);
  }
  if (!contrasts.empty()) contrast = median(contrasts);
  if (examples.recipe.null == NullKind::Iid) all = white_noise(shape.pixels());
  if (examples.recipe.null == NullKind::Field)
    all = product(square_root(stationary_covariance(second_moment(normalised(std::move(all))), shape)),
                  white_noise(shape.pixels()));
  fitting.resize(all.rows(), all.cols() / 2);
  calibrating.resize(all.rows(), all.cols() / 2);
  for (Eigen::Index i = 0; i < fitting.cols(); i++) {
    fitting.col(i) = all.col(2 * i);
    calibrating.col(i) = all.col((2 * i) + 1);
  }
}

Null::Null(const NullPatches& from, std::span<const int> mask)
    : patches(on_mask(from.fitting, mask)), covariance((1 - shrinkage) * second_moment(patches)) {
  covariance.diagonal().array() += least_variance();
  precision = inverse(covariance);
}

float Null::least_variance() const { return shrinkage / static_cast<float>(patches.rows() - 1); }

Matrix on_mask(const Matrix& patches, std::span<const int> mask) {
  Matrix kept(std::ssize(mask), patches.cols());
  for (Eigen::Index j = 0; j < kept.cols(); j++)
    for (Eigen::Index i = 0; i < kept.rows(); i++) kept(i, j) = patches(mask[i], j);
  return normalised(std::move(kept));
}

}  // namespace sg::templates
