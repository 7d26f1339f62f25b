#include "runtime/grammar/layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace sg {
namespace {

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

}  // namespace

int position_axes(const Grammar& grammar) {
  int axes = 0;
  for (const Symbol& symbol : grammar.symbols) axes = std::max(axes, symbol.axes);
  return axes;
}

std::vector<std::int64_t> shape_of(const Grid& grid) { return {grid.size.rend() - grid.axes, grid.size.rend()}; }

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

std::vector<Grid> position_grids(const Model& model, int symbol, const ImageLayout& image) {
  const auto planes = std::span(model.planes).subspan(model.symbols[symbol].first, model.symbols[symbol].count);
  std::vector<Grid> grids{grid_of(*std::ranges::min_element(planes, {}, &Plane::step), image.extent())};
  const Grid samples = grid_of({.axes = grids[0].axes, .step = image.spacing[0]}, image.extent());
  const auto spacing = std::span(image.spacing).first(samples.axes);
  if (std::ranges::count(spacing, samples.step) == samples.axes && samples.size != grids[0].size)
    grids.push_back(samples);
  return grids;
}

}  // namespace sg
