#include "runtime/data_models/weberized/covariance.h"

#include <algorithm>
#include <unsupported/Eigen/FFT>

#include "runtime/support/error.h"

namespace sg::weberized {
namespace {

constexpr int most_tiles = 16;
/// Offsets that few pairs of cells have shrink towards 0.
constexpr double least_pairs_share = 0.25;

using Complex = std::complex<float>;
using Tile = std::vector<float>;
using Spectrum = std::vector<Complex>;  ///< [x, y], for half of the x, since that of real numbers is symmetric.

/// Room for some cells and the zeros after them, in a length that transforms quickly.
int length_for(int reach) { return std::max(64, ((3 * reach) + 47) / 32 * 32); }

}  // namespace

struct ProductSums::State {
  int channels = 0;
  Shape reach;
  int width = length_for(reach.columns);
  int height = length_for(reach.rows);
  int half = (width / 2) + 1;
  /// For each k <= l, and then for the cells that are in the image.
  std::vector<Spectrum> products = std::vector((channels * (channels + 1) / 2) + 1, Spectrum(half* height));
  Eigen::FFT<float> fft{{}, Eigen::FFT<float>::HalfSpectrum};

  Spectrum forward(const Tile& tile, int rows) {
    Spectrum across(products[0].size());
    Spectrum line(half);
    for (int y = 0; y < rows; y++) {
      fft.fwd(line.data(), &tile[y * width], width);
      for (int x = 0; x < half; x++) across[(x * height) + y] = line[x];
    }
    Spectrum spectrum(across.size());
    for (int x = 0; x < half; x++) fft.fwd(&spectrum[x * height], &across[x * height], height);
    return spectrum;
  }

  /// Only the offsets within reach.
  std::vector<float> inverse(const Spectrum& spectrum) {
    Spectrum columns(spectrum.size());
    for (int x = 0; x < half; x++) fft.inv(&columns[x * height], &spectrum[x * height], height);
    std::vector<float> near;
    Spectrum line(half);
    Tile row(width);
    for (int y = -reach.rows; y <= reach.rows; y++) {
      for (int x = 0; x < half; x++) line[x] = columns[(x * height) + ((y + height) % height)];
      fft.inv(row.data(), line.data(), width);
      for (int x = -reach.columns; x <= reach.columns; x++) near.push_back(row[(x + width) % width]);
    }
    return near;
  }

  void add(const Level& level, const Rectangle& area) {
    const int rows = area.bottom - area.top;
    std::vector<Spectrum> spectra;
    Tile inside(rows * width);
    for (int channel = 0; channel < channels; channel++) {
      Tile tile(inside.size());
      for (int y = 0; y < rows; y++)
        std::copy_n(level.line(channel, area.top + y) + area.left, area.right - area.left, &tile[y * width]);
      for (std::size_t i = 0; i < tile.size(); i++) inside[i] = tile[i] != 0 ? 1 : inside[i];
      spectra.push_back(forward(tile, rows));
    }
    spectra.push_back(forward(inside, rows));
    auto product = products.begin();
    const auto multiply = [&](const Spectrum& a, const Spectrum& b) {
      for (std::size_t i = 0; i < a.size(); i++) (*product)[i] += std::conj(a[i]) * b[i];
      ++product;
    };
    for (int k = 0; k < channels; k++)
      for (int l = k; l < channels; l++) multiply(spectra[k], spectra[l]);
    multiply(spectra[channels], spectra[channels]);
  }
};

ProductSums::ProductSums(const Covariance& wanted)
    : state_(new State{static_cast<int>(wanted.filters.size()), wanted.reach}) {}
ProductSums::~ProductSums() = default;

void ProductSums::add(const Level& level) {
  const auto [columns, rows] = level.shape();
  const Shape tiles{1 + ((columns - 1) / (state_->width - state_->reach.columns)),
                    1 + ((rows - 1) / (state_->height - state_->reach.rows))};
  const int taken = std::min(tiles.cells(), most_tiles);
  for (int i = 0; i < taken; i++) {
    const int tile = i * tiles.cells() / taken;
    const int x = tile % tiles.columns;
    const int y = tile / tiles.columns;
    state_->add(level, {x * columns / tiles.columns, y * rows / tiles.rows, (x + 1) * columns / tiles.columns,
                        (y + 1) * rows / tiles.rows});
  }
}

std::vector<double> ProductSums::sums() const {
  const int channels = state_->channels;
  std::vector<double> sums;
  auto product = state_->products.begin();
  const auto unpack = [&](int pair, int swapped) {
    const std::vector<float> near = state_->inverse(*product++);
    sums.resize(((channels * channels) + 1) * near.size());
    std::ranges::copy(near, &sums[pair * near.size()]);
    std::ranges::reverse_copy(near, &sums[swapped * near.size()]);
  };
  for (int k = 0; k < channels; k++)
    for (int l = k; l < channels; l++) unpack((k * channels) + l, (l * channels) + k);
  unpack(channels * channels, channels * channels);
  return sums;
}

Null null_from(const Covariance& wanted, std::span<const double> sums) {
  const std::span<const double> pairs = sums.last(wanted.offsets());
  const double cells = pairs[pairs.size() / 2];
  if (!(cells > 0.5)) throw Error("`weberized` cannot learn from these images: they are flat");
  Null null{wanted, wanted};
  for (std::size_t i = 0; i < sums.size() - pairs.size(); i++) {
    null.unbiased.values.push_back(
        static_cast<float>(sums[i] / std::max(pairs[i % pairs.size()], least_pairs_share * cells)));
    null.positive.values.push_back(static_cast<float>(sums[i] / cells));
  }
  return null;
}

}  // namespace sg::weberized
