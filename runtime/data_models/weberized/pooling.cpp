#include "runtime/data_models/weberized/pooling.h"

#include <algorithm>
#include <cmath>

#include "runtime/data_models/windows/vectorised.h"

namespace sg::weberized {
namespace {

constexpr int lanes = 16;
constexpr std::size_t terms_a_pass = 5;
constexpr int overhang = cell_pixels / 2;  ///< How far a cell's weights reach beyond it.
constexpr int margin = kernel_reach + overhang;
/// The weights of a cell's first pixels; the rest fall as these rise.
constexpr std::array<float, cell_pixels> rising{1 / 32.0F, 3 / 32.0F, 5 / 32.0F, 7 / 32.0F};
constexpr float kernel_gain = 16;  ///< 4, under the root.

SG_WIDE_LOOPS void add_terms(const float* values, std::array<Term, terms_a_pass> terms, bool first,
                             std::ptrdiff_t count, float* __restrict out) {
  const auto sum = [&](std::ptrdiff_t i) {
    const auto term = [&](int t) { return terms[t].weight * values[i + terms[t].offset]; };
    return term(0) + term(1) + term(2) + term(3) + term(4);
  };
  if (first)
    for (std::ptrdiff_t i = 0; i < count; i++) out[i] = sum(i);
  else
    for (std::ptrdiff_t i = 0; i < count; i++) out[i] += sum(i);
}

/// Four rows of responses end one row of cells, whose columns' sums are `done`, and begin the next. Each pair of
/// arrays is for the roots and then for their squares.
SG_WIDE_LOOPS void pool_down(const float* responses, std::ptrdiff_t width, float* __restrict begun,
                             float* __restrict begun_squares, float* __restrict done, float* __restrict done_squares) {
  for (std::ptrdiff_t x = 0; x < width; x++) {
    float root_sum = begun[x];
    float square_sum = begun_squares[x];
    float next_roots = 0;
    float next_squares = 0;
#pragma GCC unroll 4
    for (int row = 0; row < cell_pixels; row++) {
      const float square = std::abs(responses[(row * width) + x]);
      const float root = std::sqrt(square);
      root_sum += rising[cell_pixels - 1 - row] * root;
      square_sum += rising[cell_pixels - 1 - row] * square;
      next_roots += rising[row] * root;
      next_squares += rising[row] * square;
    }
    done[x] = root_sum;
    done_squares[x] = square_sum;
    begun[x] = next_roots;
    begun_squares[x] = next_squares;
  }
}

/// It works on whole vectors, in `scratch`.
SG_WIDE_LOOPS void pool_across(const float* sums, std::ptrdiff_t cells, float* __restrict scratch,
                               float* __restrict out) {
  const std::ptrdiff_t count = (cells + lanes) / lanes * lanes;
  float* __restrict falling = scratch + count;
  for (std::ptrdiff_t x = 0; x < count; x++) {
    const float* four = sums + (cell_pixels * x);
    scratch[x] = (rising[0] * four[0]) + (rising[1] * four[1]) + (rising[2] * four[2]) + (rising[3] * four[3]);
    falling[x] = (rising[3] * four[0]) + (rising[2] * four[1]) + (rising[1] * four[2]) + (rising[0] * four[3]);
  }
  for (std::ptrdiff_t x = 0; x < cells; x++) out[x] = scratch[x] + falling[x + 1];
}

}  // namespace

void sum_terms(const float* values, std::span<const Term> terms, std::ptrdiff_t count, float* out) {
  for (std::size_t first = 0; first < terms.size(); first += terms_a_pass) {
    std::array<Term, terms_a_pass> some;
    for (std::size_t i = 0; i < terms_a_pass; i++)
      some[i] = first + i < terms.size() ? terms[first + i] : Term{terms[first].offset, 0};
    add_terms(values, some, first == 0, count, out);
  }
}

void pool_values(const windows::Octaves& source, float gain, const windows::LatticeBlock& block, Pooled& cells) {
  const windows::Lattice& corners = block.lattice;
  source.sample({corners.at(0.5, 0.5), corners.across, corners.down}, corners.pitch(), block.columns, block.rows,
                cells.means.data());
  for (std::size_t i = 0; i < cells.means.size(); i++) {
    cells.means[i] *= gain;
    cells.squares[i] = cells.means[i] * cells.means[i];
  }
}

KernelPool::KernelPool(const windows::Octaves& brightness, float gain, const windows::LatticeBlock& block)
    : shape_{block.columns, block.rows},
      gain_(gain),
      width_(((std::ptrdiff_t{cell_pixels} * (block.columns + 1)) + lanes - 1) / lanes * lanes),
      stride_(width_ + (2 * kernel_reach)),
      lines_((cell_pixels + 6) * (width_ + (cell_pixels * lanes))) {
  const int rows = (cell_pixels * block.rows) + (2 * margin);
  pixels_ = std::make_unique_for_overwrite<float[]>(stride_ * rows);
  const windows::Lattice lattice = pixel_lattice(block.lattice, margin);
  brightness.sample(lattice, lattice.pitch(), static_cast<int>(stride_), rows, pixels_.get());
}

void KernelPool::pool(const Filter& filter, Pooled& cells) {
  std::vector<Term> terms;
  for (const Filter::Tap& tap : filter.taps)
    terms.push_back({(tap.y * stride_) + tap.x, kernel_gain * gain_ * tap.weight});
  const auto line = [&](int index) { return &lines_[index * (width_ + (cell_pixels * lanes))]; };
  float* responses = line(5);
  for (std::ptrdiff_t band = 0; band <= shape_.rows; band++) {
    for (int row = 0; row < cell_pixels; row++)
      sum_terms(&pixels_[(((band * cell_pixels) + row + kernel_reach) * stride_) + kernel_reach], terms, width_,
                responses + (row * width_));
    pool_down(responses, width_, line(0), line(1), line(2), line(3));
    if (band == 0) continue;
    pool_across(line(2), shape_.columns, line(4), &cells.means[(band - 1) * shape_.columns]);
    pool_across(line(3), shape_.columns, line(4), &cells.squares[(band - 1) * shape_.columns]);
  }
}

}  // namespace sg::weberized
