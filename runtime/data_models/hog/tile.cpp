#include "runtime/data_models/hog/tile.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "runtime/data_models/windows/vectorised.h"

namespace sg::hog {
namespace {

using Index = std::ptrdiff_t;

constexpr int pixels = 4;  ///< Of a lattice point.
constexpr int half_turn = 9;
constexpr int full_turn = 2 * half_turn;
constexpr int blocks = 4;  ///< A cell is normalised by each block of 2 × 2 cells that holds it.
constexpr float clip = 0.2F;
/// Gradients weaker than about this share of the image's range are not amplified to full strength.
constexpr float faint = 1.0F / 255;
constexpr int lanes = 16;

/// The tile's arrays. The pixels' own are free again once the gradients are known.
enum Array : std::uint8_t {
  Pixel = 0,
  Scratch = 0,
  Energy = 1,
  Norm = 2,
  Magnitude = Pixel + pixels,
  Bin = Magnitude + pixels,
  Histogram = Bin + pixels,
  Arrays = Histogram + full_turn
};

/// A gradient's length, and its direction in bins from 0 to 18. One with a missing sample is 0.
SG_WIDE_LOOPS void polar(const float* left, const float* right, const float* above, const float* below, float gain,
                         Index count, float* __restrict magnitude, float* __restrict bin) {
  constexpr float per_radian = half_turn / std::numbers::pi_v<float>;
  for (Index i = 0; i < count; i++) {
    const float x = (right[i] - left[i]) * gain;
    const float y = (below[i] - above[i]) * gain;
    const float length = std::sqrt((x * x) + (y * y));
    // The arctangent of t from -1 to 1, within a tenth of a degree.
    const float t = (std::abs(y) - std::abs(x)) / (std::abs(y) + std::abs(x));
    const float quadrant = (half_turn / 4.0F) + (per_radian * t * (0.9954F + (t * t * (-0.2887F + (0.0793F * t * t)))));
    const float half = x < 0 ? half_turn - quadrant : quadrant;
    const float turn = y < 0 ? full_turn - half : half;
    const bool known = turn > -1;
    magnitude[i] = known ? length : 0;
    bin[i] = known ? turn : 0;
  }
}

/// Each pixel shares its gradient between the two nearest bins.
SG_WIDE_LOOPS void vote(const float* magnitude, const float* bin, Index size, float centre, Index count,
                        float* __restrict out) {
  for (Index i = 0; i < count; i++) {
    float sum = 0;
#pragma GCC unroll 4
    for (int pixel = 0; pixel < pixels; pixel++) {
      const float share = std::abs(std::abs(bin[(pixel * size) + i] - centre) - half_turn) - (half_turn - 1);
      sum += magnitude[(pixel * size) + i] * (share > 0 ? share : 0);
    }
    out[i] = sum;
  }
}

SG_WIDE_LOOPS void smooth(const float* in, Index step, Index count, float* __restrict out) {
  for (Index i = 0; i < count; i++) out[i] = (in[i - step] + in[i + step]) + (in[i] + in[i]);
}

SG_WIDE_LOOPS void find_energy(const float* histogram, Index size, Index count, float* __restrict out) {
  for (Index i = 0; i < count; i++) {
    float sum = 0;
#pragma GCC unroll 9
    for (int bin = 0; bin < half_turn; bin++) {
      const float both = histogram[(bin * size) + i] + histogram[((bin + half_turn) * size) + i];
      sum += both * both;
    }
    out[i] = sum;
  }
}

SG_WIDE_LOOPS void find_norms(const float* energy, Index stride, Index count, float* __restrict out) {
  constexpr float floor = 64 * faint * 64 * faint;  // A cell's weights add up to 64.
  for (Index i = 0; i < count; i++)
    out[i] = 1 / std::sqrt(floor + (energy[i - stride - 1] + energy[i - stride + 1]) +
                           (energy[i + stride - 1] + energy[i + stride + 1]));
}

/// Felzenszwalb, Girshick, McAllester and Ramanan's 31 features, as bytes.
SG_WIDE_LOOPS void quantise(const float* histogram, const float* norm, Index stride, Index size, Index count,
                            std::uint32_t* __restrict out) {
  constexpr float orientation_gain = greatest_feature / (blocks * clip);
  constexpr float energy_gain = greatest_feature / (full_turn * clip);
  constexpr std::int32_t inside = 32;
  const std::array<Index, blocks> corners{-stride - 1, -stride + 1, stride - 1, stride + 1};
  for (Index start = 0; start < count; start += lanes) {
    std::array<std::array<std::int32_t, lanes>, channels> features;  // NOLINT(*-member-init): all are written.
    std::array<std::array<float, lanes>, blocks> energies{};
    for (int bin = 0; bin < full_turn + half_turn; bin++) {
      const bool is_signed = bin < full_turn;
      const float* own = histogram + ((bin % full_turn) * size) + start;
      const float* opposite = is_signed ? own : own + (half_turn * size);
      const float scale = is_signed ? 0.5F : 1;
      const float counts = is_signed ? 1 : 0;
#pragma GCC unroll 1
      for (int i = 0; i < lanes; i++) {
        const float value = (own[i] + opposite[i]) * scale;
        float sum = 0;
#pragma GCC unroll 4
        for (int block = 0; block < blocks; block++) {
          const float normalised = value * norm[start + corners[block] + i];
          const float clipped = normalised < clip ? normalised : clip;
          energies[block][i] += counts * clipped;
          sum += clipped;
        }
        features[bin][i] = static_cast<std::int32_t>(sum * orientation_gain);
      }
    }
    for (int block = 0; block < blocks; block++)
      for (int i = 0; i < lanes; i++)
        features[full_turn + half_turn + block][i] = static_cast<std::int32_t>(energies[block][i] * energy_gain);
    features.back().fill(inside);
    for (Index word = 0; word < words; word++) {
      const auto* four = &features[word * per_word];
      for (int i = 0; i < lanes; i++)
        out[(word * size) + start + i] = four[0][i] | (four[1][i] << 8) | (four[2][i] << 16) | (four[3][i] << 24);
    }
  }
}

}  // namespace

// The last rows of the margin have room for the end of a vector.
Tile::Tile(int columns, int rows)
    : stride_(columns + (2 * margin)),
      rows_(rows + (2 * margin)),
      size_(((stride_ * rows_ / lanes) + 1) * lanes),
      // NOLINTBEGIN(*-avoid-c-arrays)
      floats_(std::make_unique_for_overwrite<float[]>(Arrays * size_)),
      words_(std::make_unique_for_overwrite<std::uint32_t[]>(words * size_)) {}
// NOLINTEND(*-avoid-c-arrays)

void Tile::describe(const Octaves& image, const Lattice& lattice) {
  find_gradients(image, lattice);
  pool();
  normalise();
}

void Tile::find_gradients(const Octaves& image, const Lattice& lattice) {
  for (int pixel = 0; pixel < pixels; pixel++) {
    const Point first = lattice.at((pixel % 2 == 0 ? -0.25 : 0.25) - margin, (pixel < 2 ? -0.25 : 0.25) - margin);
    image.sample({first, lattice.across, lattice.down}, lattice.pitch() / 2, static_cast<int>(stride_), rows_,
                 array(Pixel + pixel));
  }
  const float gain = 1 / std::max(image.range(), std::numeric_limits<float>::min());
  for (int pixel = 0; pixel < pixels; pixel++) {
    const float* left = array(Pixel + (pixel ^ 1)) + stride_ - (pixel % 2 == 0 ? 1 : 0);
    const float* above = array(Pixel + (pixel ^ 2)) + (pixel < 2 ? 0 : stride_);
    polar(left, left + 1, above, above + stride_, gain, stride_ * (rows_ - 2), array(Magnitude + pixel) + stride_,
          array(Bin + pixel) + stride_);
  }
}

// Each step leaves out the start and the end of its arrays, where its inputs are not known.
void Tile::pool() {
  const Index end = stride_ * rows_;
  for (int bin = 0; bin < full_turn; bin++) {
    float* histogram = array(Histogram + bin);
    vote(array(Magnitude) + stride_, array(Bin) + stride_, size_, static_cast<float>(bin), end - (2 * stride_),
         histogram + stride_);
    smooth(histogram + (2 * stride_), stride_, end - (4 * stride_), array(Scratch) + (2 * stride_));
    const Index known = (2 * stride_) + 1;
    smooth(array(Scratch) + known, 1, end - (2 * known), histogram + known);
  }
}

void Tile::normalise() {
  const Index end = stride_ * rows_;
  Index known = (2 * stride_) + 1;
  find_energy(array(Histogram) + known, size_, end - (2 * known), array(Energy) + known);
  known += stride_ + 1;
  find_norms(array(Energy) + known, stride_, end - (2 * known), array(Norm) + known);
  known += stride_ + 1;
  quantise(array(Histogram) + known, array(Norm) + known, stride_, size_, end - (2 * known), &words_[known]);
}

}  // namespace sg::hog
