#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/grammar/grid.h"

namespace sg {

/// The cluster that each brick belongs to. Few bricks have one, so memory is taken in short runs as they are set.
class Owners {
 public:
  static constexpr int nobody = -1;

  explicit Owners(std::span<const Grid> grids) : grids_(grids), runs_(grids.size()), owners_(run, nobody) {}

  [[nodiscard]] int of(const Brick& brick) const {
    const std::vector<std::uint32_t>& runs = runs_[brick.plane];
    return runs.empty() ? nobody : owners_[(runs[brick.index / run] * run) + (brick.index % run)];
  }

  void set(const Brick& brick, int owner) {
    std::vector<std::uint32_t>& runs = runs_[brick.plane];
    if (runs.empty()) runs.resize((grids_[brick.plane].count() / run) + 1);
    std::uint32_t& place = runs[brick.index / run];
    if (place == 0) {
      place = static_cast<std::uint32_t>(owners_.size() / run);
      owners_.resize(owners_.size() + run, nobody);
    }
    owners_[(place * run) + (brick.index % run)] = owner;
  }

 private:
  static constexpr std::int64_t run = 16;

  std::span<const Grid> grids_;
  std::vector<std::vector<std::uint32_t>> runs_;  ///< By plane: where each run lies in owners_. Run 0 stays empty.
  std::vector<int> owners_;
};

}  // namespace sg
