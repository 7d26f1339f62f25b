#pragma once

#include "runtime/data_models/training.h"
#include "runtime/data_models/windows/placement.h"

namespace sg::windows {

/// The symbol that the argument `mirror` names, if it is there. Reports a wrong one.
std::optional<int> mirror_symbol(Arguments& arguments);

/// A label, as an example for a model of windows.
struct Sighting {
  int plane = 0;  ///< Counting from the symbol's first.
  Point position{};
  bool reflected = false;  ///< It is the mirror symbol's label, to be seen in a mirror.
  std::optional<std::array<double, 2>> box;
};

/// The examples of a subject in one image, given how its window lies on each plane. Throws Error if the labels do not
/// say how large the symbol is.
std::vector<Sighting> sightings_in(const Dataset::Entry& entry, Training::Subject& subject,
                                   std::span<const Placement> planes);

}  // namespace sg::windows
