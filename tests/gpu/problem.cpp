#include "tests/gpu/problem.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "runtime/api/grammar_handle.h"
#include "runtime/scenes/sampler.h"

namespace sg::gpu_check {

Problem::Problem(const api::Grammar& grammar, const Extent& size)
    : model(grammar.handle()->model),
      kernels(grammar.handle()->kernels),
      extent(size),
      evidence(model->planes.size()),
      truth(evidence.size()) {}

void Problem::draw(double contrast) {
  for (std::size_t plane = 0; plane < truth.size(); plane++)
    if (model->planes[plane].expansions.empty()) truth[plane].resize(grid_of(model->planes[plane], extent).count());
  for (const Scene::Entry& entry : sample_scene(*model, extent, 1).bricks)
    if (!truth[entry.brick.plane].empty()) truth[entry.brick.plane][entry.brick.index] = 1;
  std::mt19937_64 random(1);
  std::normal_distribution<double> noise;
  evidence = truth;
  for (std::vector<float>& plane : evidence)
    for (float& value : plane) value = static_cast<float>(contrast * (contrast * (value - 0.5) + noise(random)));
}

Engine Problem::engine(Device device) const {
  Engine made(model, extent, kernels, {.device = device});
  for (int plane = 0; plane < std::ssize(evidence); plane++) made.set_evidence(plane, evidence[plane]);
  return made;
}

double Problem::score(const Engine& solved) const {
  const std::span<const float> beliefs = solved.marginal(static_cast<int>(truth.size()) - 1);
  std::vector<std::pair<float, float>> ranked(beliefs.size());
  for (std::size_t i = 0; i < ranked.size(); i++) ranked[i] = {-beliefs[i], truth.back()[i]};
  std::ranges::sort(ranked);
  double found = 0;
  double area = 0;
  for (std::size_t rank = 0; rank < ranked.size(); rank++)
    if (ranked[rank].second > 0) area += ++found / static_cast<double>(rank + 1);
  return area / found;
}

Planes marginals(const Engine& engine) {
  Planes planes;
  for (int plane = 0; plane < std::ssize(engine.model().planes); plane++)
    planes.emplace_back(engine.marginal(plane).begin(), engine.marginal(plane).end());
  return planes;
}

double distance(const Planes& a, const Planes& b) {
  double largest = 0;
  for (std::size_t plane = 0; plane < a.size(); plane++)
    for (std::size_t i = 0; i < a[plane].size(); i++) {
      const double apart = std::abs(a[plane][i] - b[plane][i]);
      largest = std::max(largest, std::isnan(apart) ? std::numeric_limits<double>::infinity() : apart);
    }
  return largest;
}

void Checks::that(const std::string& what, bool holds) {
  fmt::print("{:4} {}\n", holds ? "ok" : "FAIL", what);
  passed &= holds;
}

void Checks::at_most(const std::string& what, double value, double limit) {
  that(fmt::format("{}: {:.3g} (limit {:g})", what, value, limit), value <= limit);
}

}  // namespace sg::gpu_check
