#pragma once

#include <cstdint>
#include <vector>

#include "runtime/inference/engine.h"

namespace sg {

using PlaneEvidence = std::vector<std::vector<float>>;

/// For a sampled scene, the log ratios of a detector whose scores for on and off lie `separation` deviations apart.
PlaneEvidence noisy_terminals(const Model& model, const Extent& extent, float separation, std::uint64_t seed);

void give(Engine& engine, const PlaneEvidence& evidence);

}  // namespace sg
