#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tests/oracle/generator/sketch.h"

namespace sg::oracle {

enum class Size : std::uint8_t {
  Tiny,   ///< Can be enumerated.
  Small,  ///< Up to 11 a side, often 1.
  Large,  ///< 20 to 40 a side, or one long axis, so that it spans several tiles.
};

struct Recipe {
  Shape shape = Shape::Recursive;  ///< Tree gives a forest, always.
  Size size = Size::Small;
  bool extreme = false;
  bool wide = false;  ///< Many parents have a slot with dozens of edges. For Large only, and not for Tree.
};

/// A random grammar on a random image size. A seed and a recipe always give the same one.
struct Case {
  std::uint64_t seed = 0;
  std::string text;
  Extent extent{1, 1, 1};
  Graph graph;  ///< The intended one; it has at least one edge.
};
Case draw_case(std::uint64_t seed, const Recipe& recipe);

enum class Strength : std::uint8_t {
  None,
  Mild,     ///< A nat or two, with gaps.
  Clear,    ///< Mild, and a few bricks at up to ±12 nats or forced.
  Extreme,  ///< Mild, and up to ±1000 nats or forced.
};

/// Log-likelihood ratios by plane. Some planes have none, and some values are NaN.
using Evidence = std::vector<std::vector<float>>;
Evidence draw_evidence(const Graph& graph, std::uint64_t seed, Strength strength);
std::vector<float> by_node(const Graph& graph, const Evidence& evidence);

/// A case in full, and how to run it alone. Until it is, long arrays show only their strong values.
std::string describe(const Case& drawn, const Evidence& evidence = {});

/// `usual_count` seeds from 0, unless SG_FIRST_SEED or SG_SEED_COUNT says otherwise.
std::vector<std::uint64_t> seeds(int usual_count);

}  // namespace sg::oracle
