#include "tests/simulate/simulate.h"

#include <algorithm>
#include <random>

#include "runtime/scenes/sampler.h"

namespace sg {

PlaneEvidence noisy_terminals(const Model& model, const Extent& extent, float separation, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::normal_distribution<float> noise(-separation * separation / 2, separation);
  PlaneEvidence evidence(model.planes.size());
  for (std::size_t plane = 0; plane < evidence.size(); plane++)
    if (model.grammar->symbols[model.planes[plane].symbol].rules.empty())
      std::generate_n(std::back_inserter(evidence[plane]), grid_of(model.planes[plane], extent).count(),
                      [&] { return noise(random); });
  for (const Scene::Entry& entry : sample_scene(model, extent, seed).bricks)
    if (!evidence[entry.brick.plane].empty()) evidence[entry.brick.plane][entry.brick.index] += separation * separation;
  return evidence;
}

void give(Engine& engine, const PlaneEvidence& evidence) {
  for (int plane = 0; plane < std::ssize(evidence); plane++) engine.set_evidence(plane, evidence[plane]);
}

}  // namespace sg
