#pragma once

#include "runtime/io/stored_array.h"
#include "runtime/io/symbol_arrays.h"

namespace sg::tiles {

/// A file of log ratios for one symbol, to be read in pieces.
struct EvidenceFile {
  /// Checks the shapes. Throws FileError.
  EvidenceFile(const std::filesystem::path& path, const Model& model, int observed, const ImageLayout& image)
      : symbol(observed), file(path), shape(evidence_shape(file, model, symbol, image)) {}

  /// Fills in `arrays`, unpacking them if need be.
  void open(int axes, const std::filesystem::path& scratch, const Pulse& pulse) {
    for (std::size_t entry = 0; entry < file.entries().size(); entry++)
      arrays.push_back(file.stored(entry, axes, scratch, pulse));
  }

  int symbol;
  ArrayFile file;
  EvidenceShape shape;
  std::vector<StoredArray> arrays;  ///< For each entry.
};

}  // namespace sg::tiles
