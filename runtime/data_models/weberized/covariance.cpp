#include "runtime/data_models/weberized/covariance.h"

#include <algorithm>
#include <unsupported/Eigen/FFT>

#include "runtime/support/error.h"

namespace sg::weberized {
namespace {

constexpr int reach = Covariance::reach;
constexpr int offsets = Covariance::side * Covariance::side;
constexpr int length = 64;
constexpr int half = (length / 2) + 1;  ///< The spectrum of real numbers is symmetric.
constexpr int most_data = length - reach;
constexpr int most_tiles = 16;
/// Offsets that few pairs of cells have shrink towards 0.
constexpr double least_pairs_share = 0.25;

using Complex = std::complex<float>;
using Tile = std::array<float, std::size_t{length} * length>;
using Spectrum = std::array<Complex, std::size_t{half} * length>;  ///< [x, y].

}  // namespace

struct ProductSums::State {
  int channels = 0;
  /// For each k <= l, and then for the cells that are in the image.
  std::vector<Spectrum> products = std::vector<Spectrum>((channels * (channels + 1) / 2) + 1);
  Eigen::FFT<float> fft{{}, Eigen::FFT<float>::HalfSpectrum};

  void forward(const Tile& tile, Spectrum& spectrum) {
    std::array<Complex, length> line;
    for (int y = 0; y < length; y++) {
      fft.fwd(line.data(), &tile[y * length], length);
      for (int x = 0; x < half; x++) spectrum[(x * length) + y] = line[x];
    }
    for (int x = 0; x < half; x++) {
      fft.fwd(line.data(), &spectrum[x * length], length);
      std::ranges::copy(line, &spectrum[x * length]);
    }
  }

  Tile inverse(const Spectrum& spectrum) {
    Spectrum columns;
    for (int x = 0; x < half; x++) fft.inv(&columns[x * length], &spectrum[x * length], length);
    Tile tile;
    std::array<Complex, half> line;
    for (int y = 0; y < length; y++) {
      for (int x = 0; x < half; x++) line[x] = columns[(x * length) + y];
      fft.inv(&tile[y * length], line.data(), length);
    }
    return tile;
  }

  void add(const Level& level, const Area& area) {
    std::vector<Spectrum> spectra(channels + 1);
    Tile inside{};
    for (int channel = 0; channel < channels; channel++) {
      Tile tile{};
      for (int y = area.top; y < area.bottom; y++)
        std::copy(level.line(channel, y) + area.left, level.line(channel, y) + area.right,
                  &tile[(y - area.top) * length]);
      for (std::size_t i = 0; i < tile.size(); i++) inside[i] = tile[i] != 0 ? 1 : inside[i];
      forward(tile, spectra[channel]);
    }
    forward(inside, spectra[channels]);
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

ProductSums::ProductSums(int channels) : state_(new State{channels}) {}
ProductSums::~ProductSums() = default;

void ProductSums::add(const Level& level) {
  const auto [columns, rows] = level.shape();
  const Shape tiles{(columns + most_data - 1) / most_data, (rows + most_data - 1) / most_data};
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
  std::vector<double> sums(size(channels));
  auto product = state_->products.begin();
  const auto unpack = [&](int pair, int swapped) {
    const Tile tile = state_->inverse(*product++);
    for (int y = -reach, i = 0; y <= reach; y++)
      for (int x = -reach; x <= reach; x++, i++)
        sums[(pair * offsets) + i] = sums[((swapped + 1) * offsets) - 1 - i] =
            tile[((y + length) % length * length) + ((x + length) % length)];
  };
  for (int k = 0; k < channels; k++)
    for (int l = k; l < channels; l++) unpack((k * channels) + l, (l * channels) + k);
  unpack(channels * channels, channels * channels);
  return sums;
}

Covariance covariance_from(std::vector<std::string> filters, std::span<const double> sums) {
  const std::span<const double> pairs = sums.last(offsets);
  const double cells = pairs[offsets / 2];
  if (!(cells > 0.5)) throw Error("`weberized` cannot learn from these images: they are flat");
  Covariance covariance{std::move(filters), std::vector<float>(sums.size() - offsets)};
  for (std::size_t i = 0; i < covariance.values.size(); i++)
    covariance.values[i] = static_cast<float>(sums[i] / std::max(pairs[i % offsets], least_pairs_share * cells));
  return covariance;
}

}  // namespace sg::weberized
