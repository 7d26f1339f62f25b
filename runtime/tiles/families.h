#pragma once

#include <span>

#include "runtime/grammar/pose.h"

namespace sg::tiles {

/// Planes that send each other messages, such as a face and its parts at one scale. Families are independent.
/// Distances are in the grammar's units.
struct Family {
  std::vector<int> planes;
  /// A tile that starts at a multiple of this starts on the grid of each of its planes, if there is such a length.
  /// Otherwise it is the largest step.
  double period = 1;
  bool aligned = true;
  Vector3 reach{};   ///< From a brick to the relatives and the rival poses that bear on it, leaving chains aside.
  Vector3 stride{};  ///< The mean step of a chain; 0 if there is none.
  Vector3 chain{};   ///< Few chains are longer.
};

/// Planes that something besides the rules ties together, such as a given pose without its scale.
struct Tie {
  std::vector<int> planes;
  Vector3 span{};   ///< How far apart its bricks lie.
  double step = 0;  ///< Of its own grid, if it has one.
};

/// Throws Error if a brick bears on bricks at any distance by a single edge.
std::vector<Family> families_of(const Model& model, std::span<const Tie> ties);

/// The least multiple of the first length that is a multiple of all, if it is at most `most` times as long.
std::optional<double> common_multiple(double first, std::span<const double> lengths, int most);

}  // namespace sg::tiles
