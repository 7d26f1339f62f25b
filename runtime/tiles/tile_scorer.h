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
  TileScorer(std::shared_ptr<const ParseScorer> scorer, std::vector<Points> planes)
      : scorer_(std::move(scorer)), planes_(std::move(planes)) {}

  void judge(const Model& model, std::span<const Grid> grids, std::span<Proposal> proposals,
             bool with_parts) const override {
    std::vector<Grid> piece_grids(grids.begin(), grids.end());
    for (std::size_t plane = 0; plane < grids.size(); plane++)
      if (!planes_[plane].piece.empty()) piece_grids[plane].size = planes_[plane].piece.size();
    move_poses(proposals, &Points::tile, &Points::piece);
    scorer_->judge(model, piece_grids, proposals, with_parts);
    move_poses(proposals, &Points::piece, &Points::tile);
  }

 private:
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
  std::vector<Points> planes_;
};

}  // namespace sg::tiles
