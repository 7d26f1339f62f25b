#pragma once

#include "runtime/data_models/weberized/bank.h"
#include "runtime/data_models/weberized/level.h"
#include "runtime/data_models/windows/placement.h"

namespace sg::weberized {

/// Kernels see the image at this many pixels to a cell.
constexpr int cell_pixels = 4;

/// Which features: the filters, and how many cells to each side they are measured against.
struct Recipe {
  Bank bank;
  int surround = 0;

  /// The same for equal recipes.
  [[nodiscard]] std::string key() const;
};

/// The Weberized filters, (f - mean) / (1 + deviation), of a block of cells. Cell (x, y) lies between the lattice's
/// points (x, y) and (x + 1, y + 1). One that is outside the image, or near a missing sample, is 0. Throws Error for an
/// image that the bank cannot read.
Level weberize(FeatureCache& cache, const Recipe& recipe, const windows::LatticeBlock& block);

/// The lattice of the pixels that kernels see, from one that many pixels before the first cell's.
windows::Lattice pixel_lattice(const windows::Lattice& cells, int margin);

/// The channel that stands for the brightness, in a stack of maps.
std::optional<int> brightness_channel(const ImageLayout& image, const Bank& bank);

/// DataModel::survey for weberize().
void survey_sources(FeatureCache& cache, const Recipe& recipe);

/// The features of a whole image.
struct Features {
  windows::Lattice lattice;
  Level level;
};

/// Made once for an image, and shared by all who ask. Throws Error.
std::shared_ptr<const Features> features_of(FeatureCache& cache, const Recipe& recipe,
                                            const windows::Placement& placement);

}  // namespace sg::weberized
