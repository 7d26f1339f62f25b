#pragma once

#include <functional>
#include <optional>

#include "runtime/grammar/layout.h"
#include "runtime/io/array.h"

namespace sg {

using PlaneValues = std::function<std::span<const float>(int plane)>;

/// Writes `stem`.npy, or `stem`.npz where the step varies.
void write_symbol(const std::filesystem::path& stem, const Model& model, int symbol, const Extent& extent,
                  const PlaneValues& values);

/// The contents of an evidence file.
struct SymbolEvidence {
  struct Planes {
    std::vector<int> planes;
    std::vector<float> values;  ///< One plane after another.
  };
  struct Positions {
    double step = 1;
    std::vector<float> values;
  };
  std::vector<Planes> arrays;
  std::optional<Positions> positions;  ///< Instead, for an array without the attributes' axes.
};

/// What the entries of an evidence file stand for.
struct EvidenceShape {
  std::vector<std::vector<int>> planes;  ///< For each entry.
  std::optional<double> position_step;   ///< Instead, for one array without the attributes' axes.
};

/// Throws FileError for a file of any other shape than read_evidence takes.
EvidenceShape evidence_shape(const ArrayFile& file, const Model& model, int symbol, const ImageLayout& image);

/// Reads arrays shaped like write_symbol's, or one [z, y, x] array on the symbol's finest grid or the image's samples.
/// Every shape is checked before any values are read.
SymbolEvidence read_evidence(const std::filesystem::path& path, const Model& model, int symbol,
                             const ImageLayout& image);

}  // namespace sg
