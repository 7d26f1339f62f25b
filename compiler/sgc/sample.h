#pragma once

#include "compiler/sgc/console.h"
#include "compiler/sgc/options.h"

namespace sgc {

/// Scene 0 has the seed itself. The others step by a large odd number, so that runs with seeds 1 and 2 share no scene.
inline std::uint64_t seed_of(std::uint64_t seed, int scene) { return seed + scene * std::uint64_t{0x9E3779B97F4A7C15}; }

/// `sample --mask`: images for scenes that are given.
int sample_for_masks(const SampleOptions& options, const Console& console);

}  // namespace sgc
