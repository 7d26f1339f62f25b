#include <doctest/doctest.h>

#include <cmath>
#include <random>

#include "tests/differential/compiled.h"

namespace sg::oracle {
namespace {

/// An expected count is the slope of the log evidence in the log of its probability. So every probability is tilted
/// by a random amount, and the counts must predict what that does to the oracle's log evidence.
struct Tilt {
  Tilt(Model original, const Counts& counts, double step) : model(std::move(original)), step_(step) {
    for (std::size_t index = 0; index < model.planes.size(); index++) {
      Plane& plane = model.planes[index];
      const Counts::Plane& found = counts.planes[index];
      if (plane.root < 0.9)
        tilt(plane.root, found.rooted - (found.bricks - found.rooted) * plane.root / (1 - plane.root));
      tilt(plane.shared, found.shared, found.on);
      double total = 0;
      for (std::size_t rule = 0; rule < plane.expansions.size(); rule++) {
        tilt(plane.expansions[rule].probability, found.expansions[rule].picked);
        tilt(plane.expansions[rule].slots, found.expansions[rule].slots, found.expansions[rule].picked);
        total += plane.expansions[rule].probability;
      }
      for (Expansion& rule : plane.expansions) rule.probability /= total;
      if (total > 0) predicted_slope -= found.on * std::log(total) / step_;
    }
  }

  Model model;
  double predicted_slope = 0;
  double scale = 0;

 private:
  void tilt(double& probability, double count) {
    const double direction = static_cast<double>(random_() % 2001) / 1000 - 1;
    probability *= std::exp(step_ * direction);
    predicted_slope += direction * count;
    scale += std::abs(count);
  }

  void tilt(std::vector<Slot>& slots, const std::vector<Counts::Slot>& counts, double used) {
    for (std::size_t slot = 0; slot < slots.size(); slot++) {
      double total = slots[slot].absent;
      for (std::size_t index = 0; index < slots[slot].patches.size(); index++) {
        Patch& patch = slots[slot].patches[index];
        const Counts::Patch& found = counts[slot].patches[index];
        Stencil stencil = *patch.stencil;
        for (std::size_t tap = 0; tap < stencil.taps.size(); tap++)
          tilt(stencil.taps[tap].probability, found.taps[tap]);
        for (std::size_t target = 0; target < patch.targets.size(); target++)
          tilt(patch.targets[target].probability, found.targets[target]);
        patch.stencil = std::make_shared<Stencil>(stencil);
        double spread = stencil.anywhere ? 1 : 0;
        for (const Stencil::Tap& tap : stencil.taps) spread += tap.probability;
        for (const Patch::Target& target : patch.targets) total += slots[slot].keep * target.probability * spread;
      }
      slots[slot].keep /= total;
      slots[slot].absent /= total;
      predicted_slope -= used * std::log(total) / step_;
    }
  }

  double step_;
  std::mt19937 random_{1};
};

void compare_counts(const Recipe& recipe, int usual_count, double true_edge_odds, double tolerance) {
  constexpr double step = 1e-6;
  int compared = 0;
  const std::vector<std::uint64_t> all = seeds(usual_count);
  for (const std::uint64_t seed : all) {
    const Case drawn = draw_case(seed, recipe);
    const auto model = resolve(sgc::parse_grammar(drawn.text));
    const Graph graph = build_graph(*model, drawn.extent);
    const Evidence evidence = draw_evidence(graph, seed, Strength::Mild);
    const std::vector<float> nats = by_node(graph, evidence);
    INFO(describe(drawn, evidence));
    const std::optional<Answer> right = only_fixed_point(graph, nats);
    if (!right) continue;

    Engine engine = tested_engine(model, drawn.extent);
    for (int plane = 0; plane < std::ssize(evidence); plane++) engine.set_evidence(plane, evidence[plane]);
    InferOptions options = tight(seed % 4 == 3);
    options.counts = true;
    options.true_edge_odds = true_edge_odds;
    engine.infer(options);

    const auto log_evidence = [&](const Tilt& tilt) {
      const Graph tilted = build_graph(tilt.model, drawn.extent);
      return (recipe.size == Size::Tiny ? enumerate(tilted, nats) : propagate(tilted, nats, right->marginals).value())
          .log_evidence;
    };
    const Tilt up(*model, engine.counts(), step);
    const double slope = (log_evidence(up) - log_evidence({*model, engine.counts(), -step})) / (2 * step);
    CHECK(std::abs(up.predicted_slope - slope) <= tolerance * (up.scale + 0.01));
    compared++;
  }
  CHECK(compared >= 0.7 * static_cast<double>(all.size()));
}

TEST_CASE("counts on trees equal enumeration's") { compare_counts({Shape::Tree, Size::Tiny}, 8, 0, 2e-5); }

TEST_CASE("counts in loopy grammars equal the oracle's") {
  compare_counts({Shape::Recursive, Size::Small}, 4, 0, 2e-5);
}

TEST_CASE("counts of convolved slots are close to the oracle's") {
  compare_counts({.shape = Shape::Layered, .size = Size::Large, .wide = true}, 2, 0.03, 3e-4);
}

}  // namespace
}  // namespace sg::oracle
