#include "runtime/inference/evidence.h"

#include <bit>
#include <cmath>
#include <numbers>

namespace sg::bp {
namespace {

constexpr Word chunk = 256;

/// exp for x up to 88, in a form that vectorises. Below float's range it underflows, as the range check needs.
float vector_exp(float x) {
  constexpr float round_off = 0x1.8p23F;
  constexpr float ln2_high = 0x1.62e4p-1F;
  constexpr auto ln2_low = static_cast<float>(std::numbers::ln2 - ln2_high);
  const float shifted = x * std::numbers::log2e_v<float> + round_off;
  const float whole = shifted - round_off;
  const float rest = x - whole * ln2_high - whole * ln2_low;
  float series = 1.0F / 5040;
  for (const float coefficient : {1.0F / 720, 1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F, 1.0F, 1.0F})
    series = series * rest + coefficient;
  const int power = std::bit_cast<int>(shifted) - std::bit_cast<int>(round_off);
  const auto two_to = [](int exponent) { return std::bit_cast<float>((exponent + 127) << 23); };
  return series * two_to(power >> 1) * two_to(power - (power >> 1));
}

}  // namespace

LoadedEvidence load_evidence(const Workspace& workspace, int plane, std::span<const float> log_ratios, Word block) {
  constexpr float lowest_usual = -100;
  const double cap = certainty_cap(workspace.model->planes[plane], workspace.numbers);
  const auto highest_usual = static_cast<float>(cap - 1);
  std::byte* likelihood = workspace.planes[plane].likelihood;
  LoadedEvidence loaded;

  const auto careful = [&](double nats) {
    if (std::isnan(nats)) return workspace.number(1);
    if (nats >= cap) loaded.log_correction += (std::isinf(nats) ? 0 : nats) - cap;
    loaded.largest = std::max(loaded.largest, std::min(nats, cap));
    return encode_log(workspace.numbers, std::min(nats, cap));
  };
  const auto load_floats = [&](const float* from, float* to, Word step, Word count) {
    int unusual = 0;
    int largest = 0;  // Positive floats order as their bits do, and this way the loop vectorises.
    for (Word i = 0; i < count; i++) {
      unusual |= static_cast<int>(!(from[i] >= lowest_usual)) | static_cast<int>(from[i] > highest_usual);
      largest = std::max(largest, std::bit_cast<int>(from[i]));
    }
    if (unusual != 0) {
      for (Word i = 0; i < count; i++) to[i * step] = std::bit_cast<float>(static_cast<int>(careful(from[i])));
      return;
    }
    std::array<float, chunk> ratios;
    for (Word i = 0; i < count; i++) ratios[i] = vector_exp(from[i]);
    for (Word i = 0; i < count; i++) to[i * step] = ratios[i];
    loaded.largest = std::max<double>(loaded.largest, std::bit_cast<float>(largest));
  };

  workspace.tiling(plane).for_each_run(block, [&](Word raster, Word cell, Word step, Word count) {
    const float* from = log_ratios.data() + raster;
    if (workspace.numbers != Numbers::Float) {
      for (Word i = 0; i < count; i++) reinterpret_cast<Word*>(likelihood)[cell + i * step] = careful(from[i]);
      return;
    }
    for (Word i = 0; i < count; i += chunk)
      load_floats(from + i, reinterpret_cast<float*>(likelihood) + cell + i * step, step, std::min(chunk, count - i));
  });
  return loaded;
}

}  // namespace sg::bp
