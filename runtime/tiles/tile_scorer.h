#pragma once

#include "runtime/grammar/parse_scorer.h"
#include "runtime/support/area.h"

namespace sg::tiles {

/// Lets a scorer that has seen a piece of the image judge the parses of a tile, whose grids start elsewhere.
class TileScorer final : public ParseScorer {
 public:
  /// For each plane, the points of the piece's grid and of the tile's, by their indices in the whole grid.
  struct Points {
    Area piece, tile;
  };
  TileScorer(std::shared_ptr<const ParseScorer> scorer, const Model& whole_model, std::vector<Points> planes,
             const std::array<double, 3>& origin)
      : scorer_(std::move(scorer)), model_(whole_model), planes_(std::move(planes)), origin_(origin) {}

  void judge(const Model& /*of_the_band*/, std::span<const Grid> grids, std::span<Proposal> proposals, bool with_parts,
             const ParallelFor& parallel_for) const override {
    std::vector<Grid> piece_grids(grids.begin(), grids.end());
    for (std::size_t plane = 0; plane < grids.size(); plane++)
      piece_grids[plane] = {planes_[plane].piece.size(), grids[plane].axes, model_.planes[plane].step};
    move_poses(proposals, &Points::tile, &Points::piece);
    move_positions(proposals, -1);
    scorer_->judge(model_, piece_grids, proposals, with_parts, parallel_for);
    move_poses(proposals, &Points::piece, &Points::tile);
    move_positions(proposals, 1);
  }

 private:
  void move_positions(std::span<Proposal> proposals, double sign) const {
    for (Proposal& proposal : proposals)
      for (int axis = 0; axis < 3; axis++) proposal.position[axis] += sign * origin_[axis];
  }

  void move_poses(std::span<Proposal> proposals, Area Points::* from, Area Points::* to) const {
    for (Proposal& proposal : proposals)
      for (auto& [brick, probability] : proposal.poses) {
        const Area& old = planes_[brick.plane].*from;
        const Area& now = planes_[brick.plane].*to;
        Offset at = Grid{old.size()}.position(brick.index);
        for (int axis = 0; axis < 3; axis++)
          at[axis] = std::clamp(at[axis] + old.low[axis], now.low[axis], now.high[axis] - 1);
        brick.index = now.index(at);
      }
  }

  std::shared_ptr<const ParseScorer> scorer_;
  const Model& model_;
  std::vector<Points> planes_;
  std::array<double, 3> origin_;  ///< Of the piece.
};

}  // namespace sg::tiles
