#pragma once

#include <array>
#include <optional>
#include <vector>

#include "runtime/scenes/sampler.h"

namespace sg {

/// One entry of objects.json. In a list of them, the id is the index.
struct Object {
  int id = 0;
  int symbol = 0;
  int plane = 0;                     ///< Of its likeliest pose.
  std::array<double, 3> position{};  ///< x, y, z in the grammar's units; 0 on an axis that the symbol lacks.
  std::vector<double> attributes;    ///< Of its likeliest pose; see SymbolPlanes::values.
  double probability = 1;
  std::optional<int> parent;                 ///< An id. Following parents always ends.
  std::optional<std::array<double, 2>> box;  ///< Width and height, if the symbol has a box.
  std::optional<double> score;               ///< The log ratio of it and its parts together; see ParseScorer.
};

/// The object that stands at exactly one brick's pose, with no id or parent yet.
Object object_at(const Model& model, const Grid& grid, const Brick& brick);

/// One object for each brick of a scene, in the scene's order.
std::vector<Object> objects_of(const Model& model, const Extent& extent, const Scene& scene);

}  // namespace sg
