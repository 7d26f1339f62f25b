#pragma once

#include <vector>

namespace sg {

/// Expected counts under a posterior, summed over positions and laid out like the model.
struct Counts {
  /// How often each target and each tap was picked and kept. A child outside the image is missing data: it counts as
  /// its prior expects. An `anywhere` stencil has no taps.
  struct Patch {
    std::vector<double> targets;
    std::vector<double> taps;
  };

  /// What its patches leave of its rule's count was absent.
  struct Slot {
    std::vector<Patch> patches;
  };

  struct Expansion {
    double picked = 0;
    std::vector<Slot> slots;
  };

  struct Plane {
    double bricks = 0;
    double on = 0;
    double rooted = 0;
    std::vector<Slot> shared;
    std::vector<Expansion> expansions;
  };

  std::vector<Plane> planes;
};

}  // namespace sg
