#pragma once

#include "runtime/io/image_source.h"
#include "runtime/scenes/session.h"
#include "runtime/tiles/evidence_file.h"
#include "runtime/tiles/tile_grids.h"

namespace sg::tiles {

/// Where a band's evidence comes from.
struct Sources {
  const Model& model;  ///< With all its planes, unlike the band's.
  const Observer& observer;
  const ImageLayout& layout;
  ImageSource* image = nullptr;  ///< The band's level; null without an image.
  const std::map<std::string, Statistics>& statistics;
  std::span<const EvidenceFile> files;
  const ParallelFor& parallel_for;
};

/// The log ratios of a tile's bricks: the same as those of the whole image.
class TileEvidence {
 public:
  TileEvidence(const Band& band, const TileGrids& grids, const Area& window, const Sources& sources, bool with_helpers);

  /// The session reads this object's buffers from then on.
  void hand_to(Session& session, bool with_helpers) const;

 private:
  void add_image(const Band::Look& look, const Area& window);
  void add_file(const EvidenceFile& file);
  /// Adds the ratios of some points to those of a tile's.
  void add(int symbol, const Area& from, std::span<const float> log_ratios, const Area& to,
           std::vector<float>& sum) const;
  void mend_edges(int plane);

  const Band& band_;
  const TileGrids& grids_;
  const Sources& sources_;
  std::vector<int> wanted_;
  std::vector<std::vector<float>> planes_;
  std::map<int, SymbolEvidence::Positions> positions_;  ///< By symbol.
  std::shared_ptr<const ParseScorer> scorer_;
};

}  // namespace sg::tiles
