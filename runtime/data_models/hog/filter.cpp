#include "runtime/data_models/hog/filter.h"

#include <algorithm>
#include <cstring>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace sg::hog {
namespace {

/// A run of windows along a row, less their rows of cells that lie outside the level.
struct Run {
  const std::uint32_t* features = nullptr;  ///< The first cell of the first window.
  std::ptrdiff_t stride = 0;
  const std::int8_t* weights = nullptr;
  Shape shape;

  [[nodiscard]] const std::uint32_t* line(std::ptrdiff_t row, std::ptrdiff_t column, int word) const {
    return features + (((2 * row * words) + word) * stride) + (2 * column);
  }
};

/// Sums a fixed number of windows.
struct Kernel {
  int windows = 0;
  void (*sum)(const Run&, std::int32_t* sums) = nullptr;
};

constexpr int portable_windows = 16;

void sum_portably(const Run& run, std::int32_t* __restrict sums) {
  std::fill_n(sums, portable_windows, 0);
  const std::int8_t* weights = run.weights;
  for (int row = 0; row < run.shape.rows; row++)
    for (int column = 0; column < run.shape.columns; column++)
      for (int word = 0; word < words; word++, weights += per_word) {
        const std::uint32_t* line = run.line(row, column, word);
        for (int byte = 0; byte < per_word; byte++)
          for (int i = 0; i < portable_windows; i++)
            sums[i] += weights[byte] * static_cast<std::int16_t>((line[i] >> (8 * byte)) & 0xff);
      }
}

#ifdef __x86_64__
// NOLINTBEGIN(*-avoid-c-arrays, portability-simd-intrinsics, *-reinterpret-cast): vector types have no other form.
std::int32_t word_at(const std::int8_t* weights) {
  std::int32_t word = 0;
  std::memcpy(&word, weights, sizeof word);
  return word;
}

template <int Vectors>
[[gnu::target("avx2")]] void sum_with_avx2(const Run& run, std::int32_t* sums) {
  __m256i totals[Vectors] = {};
  const std::int8_t* weights = run.weights;
  for (int row = 0; row < run.shape.rows; row++)
    for (int column = 0; column < run.shape.columns; column++)
#pragma GCC unroll 8
      for (int word = 0; word < words; word++, weights += per_word) {
        const auto* line = reinterpret_cast<const __m256i_u*>(run.line(row, column, word));
        const __m256i four = _mm256_set1_epi32(word_at(weights));
#pragma GCC unroll 8
        for (int i = 0; i < Vectors; i++) {
          const __m256i pairs = _mm256_maddubs_epi16(_mm256_loadu_si256(line + i), four);
          totals[i] = _mm256_add_epi32(totals[i], _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
        }
      }
#pragma GCC unroll 8
  for (int i = 0; i < Vectors; i++) _mm256_storeu_si256(reinterpret_cast<__m256i_u*>(sums) + i, totals[i]);
}

template <int Vectors>
[[gnu::target("avx512f,avx512vnni")]] void sum_with_vnni(const Run& run, std::int32_t* sums) {
  constexpr int chains = Vectors > 2 ? 2 : 4;  // Enough separate sums to hide the instruction's latency.
  __m512i totals[chains * Vectors] = {};
  const std::int8_t* weights = run.weights;
  for (int row = 0; row < run.shape.rows; row++)
    for (int column = 0; column < run.shape.columns; column++)
#pragma GCC unroll 8
      for (int word = 0; word < words; word++, weights += per_word) {
        const auto* line = reinterpret_cast<const __m512i_u*>(run.line(row, column, word));
        const __m512i four = _mm512_set1_epi32(word_at(weights));
#pragma GCC unroll 4
        for (int i = 0; i < Vectors; i++) {
          __m512i& total = totals[((word % chains) * Vectors) + i];
          total = _mm512_dpbusd_epi32(total, _mm512_loadu_si512(line + i), four);
        }
      }
#pragma GCC unroll 16
  for (int i = Vectors; i < chains * Vectors; i++)
    totals[i % Vectors] = _mm512_add_epi32(totals[i % Vectors], totals[i]);
#pragma GCC unroll 4
  for (int i = 0; i < Vectors; i++) _mm512_storeu_si512(reinterpret_cast<__m512i_u*>(sums) + i, totals[i]);
}
// NOLINTEND(*-avoid-c-arrays, portability-simd-intrinsics, *-reinterpret-cast)
#endif

/// The narrowest kernel that takes all the windows, or else the widest.
Kernel kernel_for([[maybe_unused]] Instructions instructions, [[maybe_unused]] int windows) {
#ifdef __x86_64__
  static constexpr std::array<Kernel, 4> vnni{
      {{16, sum_with_vnni<1>}, {32, sum_with_vnni<2>}, {48, sum_with_vnni<3>}, {64, sum_with_vnni<4>}}};
  static constexpr std::array<Kernel, 4> avx2{
      {{8, sum_with_avx2<1>}, {16, sum_with_avx2<2>}, {24, sum_with_avx2<3>}, {32, sum_with_avx2<4>}}};
  if (instructions != Instructions::Portable) {
    const std::array<Kernel, 4>& kernels = instructions == Instructions::Avx2 ? avx2 : vnni;
    return kernels[std::min((windows - 1) / kernels[0].windows, 3)];
  }
#endif
  return {portable_windows, sum_portably};
}

}  // namespace

Instructions fastest_instructions() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vnni")) return Instructions::Avx512Vnni;
  if (__builtin_cpu_supports("avx2")) return Instructions::Avx2;
#endif
  return Instructions::Portable;
}

ScoreMap correlate(const Level& level, const Filter& filter, int step, Instructions instructions) {
  ScoreMap map{((level.columns() - 1) / step) + 1, ((level.rows() - 1) / step) + 1};
  map.values.resize(static_cast<std::size_t>(map.columns) * map.rows);
  const Shape& shape = filter.shape;
  const std::ptrdiff_t row_weights = Shape{shape.columns, 1}.features();
  std::vector<std::int32_t> sums(level.columns() + Level::slack);
  auto out = map.values.begin();
  for (int y = 0; y < level.rows(); y += step) {
    const int top = y - (shape.rows - 1);
    const int first = std::max(0, (1 - top) / 2);
    const int end = std::min(shape.rows, (level.rows() - top + 1) / 2);
    if (first >= end) std::ranges::fill(sums, 0);
    for (int x = 0; first < end && x < level.columns();) {
      const Kernel kernel = kernel_for(instructions, level.columns() - x);
      kernel.sum({level.line(top + (2 * first), 0) + x - (shape.columns - 1),
                  level.stride(),
                  &filter.weights[first * row_weights],
                  {shape.columns, end - first}},
                 &sums[x]);
      x += kernel.windows;
    }
    for (std::ptrdiff_t x = 0; x < map.columns; x++)
      *out++ = filter.bias + (filter.unit * static_cast<float>(sums[x * step]));
  }
  return map;
}

}  // namespace sg::hog
