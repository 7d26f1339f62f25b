#pragma once

#include "runtime/tiles/band.h"
#include "runtime/tiles/workload.h"

namespace sg::tiles {

struct Plan {
  std::vector<Band> bands;
  bool finds_log_evidence = true;  ///< Whether the overlaps are run too.
  std::vector<std::string> warnings;
};

struct Budget {
  double limit = 0;  ///< Bytes, for the whole process.
  double held = 0;   ///< By the image's reader.

  /// What the steps before and after the tiles may take.
  [[nodiscard]] double spare() const { return std::clamp(limit - held - program_bytes, 0x1p22, 0x1p31); }
  /// The values of a reduced picture.
  [[nodiscard]] double picture_values() const { return std::clamp(spare() / 96, 0x1p16, 0x1p23); }
};

/// Chooses the tiles. `overlap` is as in TiledOptions. Throws Error if the work cannot be cut small enough.
Plan plan_tiles(const std::shared_ptr<const Model>& model, const Observer* observer, const Workload& work,
                std::span<const Tie> ties, const Budget& budget, std::optional<double> overlap);

}  // namespace sg::tiles
