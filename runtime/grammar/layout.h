#pragma once

#include "runtime/grammar/grid.h"
#include "runtime/support/image.h"

namespace sg {

/// The most position axes that any symbol has, which are the axes of the grammar's images.
int position_axes(const Grammar& grammar);

/// [z, y, x], as far as the grid has those axes.
std::vector<std::int64_t> shape_of(const Grid& grid);

/// How some planes of a symbol lie in one array: [attributes..., z, y, x].
struct SymbolArray {
  /// The attributes that the step varies with, and their indices, such as "s3". The shape leaves those out.
  std::string name;
  std::vector<std::int64_t> shape;
  std::vector<int> planes;
};

/// One array without a name, or a named one for each scale where the step varies.
std::vector<SymbolArray> symbol_arrays(const Model& model, int symbol, const Extent& extent);

/// The grids on which evidence about positions alone may lie.
std::vector<Grid> position_grids(const Model& model, int symbol, const ImageLayout& image);

}  // namespace sg
