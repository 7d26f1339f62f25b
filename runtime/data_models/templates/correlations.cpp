#include "runtime/data_models/templates/correlations.h"

#include <cstring>

namespace sg::templates {
namespace {

constexpr int narrow = 4;
constexpr int wide = 8;

using Floats4 [[gnu::vector_size(16)]] = float;
using Floats8 [[gnu::vector_size(32)]] = float;
using Floats16 [[gnu::vector_size(64)]] = float;

struct Job {
  const float* start;
  std::span<const std::ptrdiff_t> offsets;
  const float* weights;
  int width;
  Correlator::Row* rows;
};

/// `Group` components for `Abreast` vectors of windows, with every sum in a register.
template <class Vector, int Abreast, int Group>
[[gnu::always_inline]] inline void sum_group(const Job& job, int first) {
  constexpr std::ptrdiff_t lanes = sizeof(Vector) / sizeof(float);
  for (std::ptrdiff_t at = 0; at < Correlator::run; at += Abreast * lanes) {
    Vector middle[Abreast];
    Vector sums[Abreast][2 + Group] = {};
    std::memcpy(&middle, job.start + at + job.offsets[job.offsets.size() / 2], sizeof middle);
    const float* weights = job.weights + first;
    for (const std::ptrdiff_t offset : job.offsets) {
#pragma GCC unroll 2
      for (int i = 0; i < Abreast; i++) {
        Vector value;
        std::memcpy(&value, job.start + at + offset + (i * lanes), sizeof value);
        value -= middle[i];
        sums[i][0] += value;
        sums[i][1] += value * value;
#pragma GCC unroll 8
        for (int k = 0; k < Group; k++) sums[i][2 + k] += weights[k] * value;
      }
      weights += job.width;
    }
#pragma GCC unroll 2
    for (int i = 0; i < Abreast; i++)
#pragma GCC unroll 10
      for (int k = 0; k < 2 + Group; k++) {
        const Vector sum = sums[i][k];
        std::memcpy(&job.rows[k < 2 ? k : first + k][at + (i * lanes)], &sum, sizeof sum);
      }
  }
}

template <class Vector, int Abreast>
[[gnu::always_inline]] inline void sum_all(const Job& job) {
  int first = 0;
  for (; first + wide <= job.width; first += wide) sum_group<Vector, Abreast, wide>(job, first);
  if (first < job.width) sum_group<Vector, Abreast, narrow>(job, first);
}

#ifdef __x86_64__
[[gnu::target("avx512f")]] void sum_sixteen(const Job& job) { sum_all<Floats16, 2>(job); }
[[gnu::target("avx2,fma")]] void sum_eight(const Job& job) { sum_all<Floats8, 1>(job); }
#endif

}  // namespace

Lanes widest_lanes() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) return Lanes::Sixteen;
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return Lanes::Eight;
#endif
  return Lanes::Four;
}

Correlator::Correlator(const Mixture& mixture, std::vector<std::ptrdiff_t> offsets, Lanes lanes)
    : offsets_(std::move(offsets)),
      lanes_(lanes),
      width_((static_cast<int>(mixture.components.size()) + narrow - 1) / narrow * narrow),
      weights_(offsets_.size() * width_),
      rows_(2 + width_) {
  for (std::size_t k = 0; k < mixture.components.size(); k++)
    for (std::size_t i = 0; i < offsets_.size(); i++) weights_[(i * width_) + k] = mixture.components[k].pattern[i];
}

void Correlator::correlate(const float* start) {
  const Job job{start, offsets_, weights_.data(), width_, rows_.data()};
#ifdef __x86_64__
  if (lanes_ == Lanes::Sixteen) return sum_sixteen(job);
  if (lanes_ == Lanes::Eight) return sum_eight(job);
#endif
  sum_all<Floats4, 1>(job);
}

}  // namespace sg::templates
