#include "runtime/io/symbol_arrays.h"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/io/file.h"

namespace sg {
namespace {

using Entries = std::vector<ArrayFile::Entry>;

/// For each entry of a file, the array that it fills: by name, or else in order. Empty if they do not correspond.
std::vector<const SymbolArray*> match(const Entries& entries, const std::vector<SymbolArray>& arrays) {
  std::vector<const SymbolArray*> matched;
  for (const ArrayFile::Entry& entry : entries)
    if (const auto named = std::ranges::find(arrays, entry.name, &SymbolArray::name); named != arrays.end())
      matched.push_back(&*named);
  if (matched.size() == entries.size()) return matched;
  if (!matched.empty() || entries.size() != arrays.size()) return {};
  for (const SymbolArray& array : arrays) matched.push_back(&array);
  return matched;
}

std::string describe(const auto& arrays) {
  constexpr std::size_t most = 16;
  std::vector<std::string> parts;
  for (const auto& array : std::span(arrays).first(std::min(most, arrays.size())))
    parts.push_back((array.name.empty() ? "" : array.name + " ") + shape_text(array.shape));
  return fmt::format("{}{}", fmt::join(parts, ", "), arrays.size() > most ? ", ..." : "");
}

}  // namespace

void write_symbol(const std::filesystem::path& stem, const Model& model, int symbol, const Extent& extent,
                  const PlaneValues& values) {
  std::vector<ArrayPieces> arrays;
  for (const SymbolArray& array : symbol_arrays(model, symbol, extent)) {
    arrays.push_back({array.name, array.shape});
    for (const int plane : array.planes) arrays.back().pieces.push_back(values(plane));
  }
  if (arrays.size() == 1) return write_npy(stem.string() + ".npy", arrays[0]);
  write_npz(stem.string() + ".npz", arrays);
}

EvidenceShape evidence_shape(const ArrayFile& file, const Model& model, int symbol, const ImageLayout& image) {
  const Entries& entries = file.entries();
  const std::vector<SymbolArray> arrays = symbol_arrays(model, symbol, image.extent());
  const std::vector<const SymbolArray*> matched = match(entries, arrays);
  if (std::ranges::equal(entries, matched, {}, &ArrayFile::Entry::shape, &SymbolArray::shape)) {
    EvidenceShape shape;
    for (const SymbolArray* array : matched) shape.planes.push_back(array->planes);
    return shape;
  }

  std::string wanted = describe(arrays);
  const bool names_a_scale = arrays.size() > 1 && !matched.empty();
  for (const Grid& grid : position_grids(model, symbol, image)) {
    if (entries.size() == 1 && !names_a_scale && entries[0].shape == shape_of(grid))
      return {.position_step = grid.step};
    if (arrays.size() > 1 || shape_of(grid) != arrays[0].shape) wanted += " or " + shape_text(shape_of(grid));
  }
  throw FileError("use", file.path(),
                  fmt::format("its shape is {}, but evidence for {} must be {}", describe(entries),
                              model.grammar->symbols[symbol].name, wanted));
}

SymbolEvidence read_evidence(const std::filesystem::path& path, const Model& model, int symbol,
                             const ImageLayout& image) {
  const ArrayFile file(path);
  const EvidenceShape shape = evidence_shape(file, model, symbol, image);
  if (shape.position_step) return {.positions = {{*shape.position_step, file.read(0)}}};
  SymbolEvidence evidence;
  for (std::size_t i = 0; i < shape.planes.size(); i++) evidence.arrays.push_back({shape.planes[i], file.read(i)});
  return evidence;
}

}  // namespace sg
