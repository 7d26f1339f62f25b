#include "runtime/io/symbol_arrays.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "runtime/io/file.h"

namespace sg {
namespace {

using Entries = std::vector<ArrayFile::Entry>;

Shape shape_of(const Grid& grid) { return {grid.size.rend() - grid.axes, grid.size.rend()}; }

std::vector<bool> attributes_that_change_the_step(const Model& model, const SymbolPlanes& symbol) {
  std::vector<bool> changes(symbol.values.size());
  int stride = 1;
  for (std::size_t attribute = changes.size(); attribute-- > 0;) {
    for (int plane = symbol.first; plane < symbol.first + symbol.count; plane++) {
      const Plane& here = model.planes[plane];
      if (here.axes > 0 && here.values[attribute] > 0 && here.step != model.planes[plane - stride].step)
        changes[attribute] = true;
    }
    stride *= static_cast<int>(symbol.values[attribute].size());
  }
  return changes;
}

/// The grids on which evidence about positions alone may lie.
std::vector<Grid> position_grids(const Model& model, int symbol, const ImageLayout& image) {
  const auto planes = std::span(model.planes).subspan(model.symbols[symbol].first, model.symbols[symbol].count);
  std::vector<Grid> grids{grid_of(*std::ranges::min_element(planes, {}, &Plane::step), image.extent())};
  const Grid samples = grid_of({.axes = grids[0].axes, .step = image.spacing[0]}, image.extent());
  const auto spacing = std::span(image.spacing).first(samples.axes);
  if (std::ranges::count(spacing, samples.step) == samples.axes && samples.size != grids[0].size)
    grids.push_back(samples);
  return grids;
}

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

std::vector<SymbolArray> symbol_arrays(const Model& model, int symbol, const Extent& extent) {
  const SymbolPlanes& planes = model.symbols[symbol];
  const std::vector<Attribute>& attributes = model.grammar->symbols[symbol].attributes;
  const std::vector<bool> splits = attributes_that_change_the_step(model, planes);
  std::vector<SymbolArray> arrays;
  std::map<std::string, std::size_t> by_name;
  for (int plane = planes.first; plane < planes.first + planes.count; plane++) {
    SymbolArray array;
    for (std::size_t i = 0; i < attributes.size(); i++) {
      if (splits[i]) {
        array.name +=
            fmt::format("{}{}{}", array.name.empty() ? "" : "_", attributes[i].name, model.planes[plane].values[i]);
      } else {
        array.shape.push_back(std::ssize(planes.values[i]));
      }
    }
    for (const std::int64_t length : shape_of(grid_of(model.planes[plane], extent))) array.shape.push_back(length);
    const auto [found, is_new] = by_name.emplace(array.name, arrays.size());
    if (is_new) arrays.push_back(std::move(array));
    arrays[found->second].planes.push_back(plane);
  }
  return arrays;
}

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

SymbolEvidence read_evidence(const std::filesystem::path& path, const Model& model, int symbol,
                             const ImageLayout& image) {
  const ArrayFile file(path);
  const Entries& entries = file.entries();
  const std::vector<SymbolArray> arrays = symbol_arrays(model, symbol, image.extent());
  const std::vector<const SymbolArray*> matched = match(entries, arrays);
  if (std::ranges::equal(entries, matched, {}, &ArrayFile::Entry::shape, &SymbolArray::shape)) {
    SymbolEvidence evidence;
    for (std::size_t i = 0; i < entries.size(); i++) evidence.arrays.push_back({matched[i]->planes, file.read(i)});
    return evidence;
  }

  std::string wanted = describe(arrays);
  const bool names_a_scale = arrays.size() > 1 && !matched.empty();
  for (const Grid& grid : position_grids(model, symbol, image)) {
    if (entries.size() == 1 && !names_a_scale && entries[0].shape == shape_of(grid))
      return {.positions = {{grid.step, file.read(0)}}};
    if (arrays.size() > 1 || shape_of(grid) != arrays[0].shape) wanted += " or " + shape_text(shape_of(grid));
  }
  throw FileError("use", path,
                  fmt::format("its shape is {}, but evidence for {} must be {}", describe(entries),
                              model.grammar->symbols[symbol].name, wanted));
}

}  // namespace sg
