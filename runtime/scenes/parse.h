#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "runtime/grammar/parse_scorer.h"
#include "runtime/scenes/objects.h"

namespace sg {

/// What a parse is read from; see Engine.
struct Beliefs {
  std::function<std::span<const float>(int plane)> marginal;
  std::function<std::optional<Brick>(const Brick&)> likeliest_parent;
  const ParseScorer* scorer = nullptr;
  ParallelFor parallel_for;  ///< For the scorer; empty is the calling thread.
};

struct ParseOptions {
  double min_probability = 0.25;  ///< Of an object, summed over its poses.
  bool score_parts = true;        ///< Otherwise an object's score is that of its own brick.
  /// For a piece of an image: where each plane's first grid point lies in the whole. Positions are then the whole's.
  std::span<const std::array<double, 3>> origins;
};

/// The objects in a posterior, most probable first. Neighbouring poses of one object are merged, parts are linked to
/// their parents, and a curve is a chain with an object for each step.
std::vector<Object> parse_objects(const Model& model, const Extent& extent, const Beliefs& beliefs,
                                  const ParseOptions& options = {});

}  // namespace sg
