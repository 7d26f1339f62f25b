#include "runtime/data_models/weberized/responses.h"

#include <algorithm>
#include <cstring>

namespace sg::weberized {
namespace {

constexpr int tile_columns = 16;
constexpr int tile_rows = 6;

/// One tile of one pattern's correlations.
struct Job {
  const Level& level;
  const Pattern& pattern;
  int left = 0;
  int top = 0;
  float* out = nullptr;
  std::ptrdiff_t out_stride = 0;
};

/// It goes down the pattern's columns, so that each vector that is loaded serves every row of the tile.
template <class Vector>
[[gnu::always_inline]] inline void correlate(const Job& job) {
  constexpr int lanes = sizeof(Vector) / sizeof(float);
  const auto [columns, rows] = job.pattern.shape;
  const std::ptrdiff_t stride = job.level.stride();
  // Rows of the pattern that meet only the zeros round the level are left out.
  const int above = job.top - (rows / 2);
  const int first = std::max(0, 1 - tile_rows - above);
  const int end = std::min(rows, job.level.shape().rows - above);
  for (int left = 0; left < tile_columns; left += lanes) {
    Vector sums[tile_rows] = {};
    const float* weights = job.pattern.weights.data();
    for (const int channel : job.pattern.channels) {
      for (int column = 0; column < columns; column++) {
        const float* cells = job.level.line(channel, above + first) + job.left + left - (columns / 2) + column;
        Vector held[tile_rows];
#pragma GCC unroll 8
        for (int i = 1; i < tile_rows; i++, cells += stride) std::memcpy(&held[i], cells, sizeof(Vector));
#pragma GCC unroll 6
        for (int row = first; row < end; row++, cells += stride) {
#pragma GCC unroll 8
          for (int i = 1; i < tile_rows; i++) held[i - 1] = held[i];
          std::memcpy(&held[tile_rows - 1], cells, sizeof(Vector));
          const float weight = weights[(row * columns) + column];
#pragma GCC unroll 8
          for (int i = 0; i < tile_rows; i++) sums[i] += weight * held[i];
        }
      }
      weights += job.pattern.shape.cells();
    }
#pragma GCC unroll 8
    for (int i = 0; i < tile_rows; i++) std::memcpy(job.out + (i * job.out_stride) + left, &sums[i], sizeof(Vector));
  }
}

using Four = float __attribute__((vector_size(16)));
void correlate_portably(const Job& job) { correlate<Four>(job); }

#ifdef __x86_64__
using Eight = float __attribute__((vector_size(32)));
using Sixteen = float __attribute__((vector_size(64)));
[[gnu::target("avx2,fma")]] void correlate_with_avx2(const Job& job) { correlate<Eight>(job); }
[[gnu::target("avx512f")]] void correlate_with_avx512(const Job& job) { correlate<Sixteen>(job); }
#endif

auto* fastest_correlation() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) return correlate_with_avx512;
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return correlate_with_avx2;
#endif
  return correlate_portably;
}

}  // namespace

Responses::Responses(const Level& level, std::span<const Pattern> patterns)
    : level_(level),
      patterns_(patterns),
      tiles_{(shape().columns + tile_columns - 1) / tile_columns, (shape().rows + tile_rows - 1) / tile_rows},
      ready_(tiles_.cells()),
      values_(std::make_unique_for_overwrite<float[]>(start(patterns.size(), 0))) {}

std::size_t Responses::start(std::size_t pattern, int row) const {
  return ((pattern * tiles_.rows * tile_rows) + row) * tiles_.columns * tile_columns;
}

void Responses::cover(const Rectangle& area) {
  const std::scoped_lock lock(mutex_);
  for (int y = std::max(area.top, 0) / tile_rows; y < tiles_.rows && y * tile_rows < area.bottom; y++)
    for (int x = std::max(area.left, 0) / tile_columns; x < tiles_.columns && x * tile_columns < area.right; x++) {
      if (ready_[(y * tiles_.columns) + x]) continue;
      ready_[(y * tiles_.columns) + x] = true;
      for (std::size_t i = 0; i < patterns_.size(); i++)
        fastest_correlation()({level_, patterns_[i], x * tile_columns, y * tile_rows,
                               &values_[start(i, y * tile_rows) + (std::size_t{tile_columns} * x)],
                               std::ptrdiff_t{tiles_.columns} * tile_columns});
    }
}

}  // namespace sg::weberized
