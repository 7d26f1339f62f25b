#include "runtime/data_models/weberized/patch.h"

#include <numeric>

namespace sg::weberized {
namespace {

/// Calls visit(cells, index of a weight) for the start of each row of the pattern.
template <class Visit>
void for_each_row(const FeaturePatch& patch, const Pattern& pattern, int x, int y, const Visit& visit) {
  const int left = x + (patch.shape.columns / 2) - (pattern.shape.columns / 2);
  const int top = y + (patch.shape.rows / 2) - (pattern.shape.rows / 2);
  std::size_t weight = 0;
  for (const int channel : pattern.channels)
    for (int row = 0; row < pattern.shape.rows; row++, weight += pattern.shape.columns)
      visit(&patch.values[(((channel * patch.shape.rows) + top + row) * patch.shape.columns) + left], weight);
}

}  // namespace

float FeaturePatch::correlate(const Pattern& pattern, int x, int y) const {
  float sum = 0;
  for_each_row(*this, pattern, x, y, [&](const float* cells, std::size_t weight) {
    sum += std::inner_product(cells, cells + pattern.shape.columns, &pattern.weights[weight], 0.0F);
  });
  return sum;
}

void FeaturePatch::add_to(Pattern& pattern, int x, int y, float share) const {
  for_each_row(*this, pattern, x, y, [&](const float* cells, std::size_t weight) {
    for (int column = 0; column < pattern.shape.columns; column++)
      pattern.weights[weight + column] += share * cells[column];
  });
}

FeaturePatch cut_patch(FeatureCache& cache, const Recipe& recipe, const windows::Lattice& lattice, const Shape& shape) {
  const int margin = recipe.surround;
  const int left = -(shape.columns / 2) - margin;
  const int top = -(shape.rows / 2) - margin;
  const windows::Point first = lattice.at(left, top);
  const Level level = weberize(
      cache, recipe, {{first, lattice.across, lattice.down}, shape.columns + (2 * margin), shape.rows + (2 * margin)});
  FeaturePatch patch{shape};
  patch.values.reserve(static_cast<std::size_t>(level.channels()) * shape.cells());
  for (int channel = 0; channel < level.channels(); channel++)
    for (int row = 0; row < shape.rows; row++) {
      const float* cells = level.line(channel, margin + row) + margin;
      patch.values.insert(patch.values.end(), cells, cells + shape.columns);
    }
  return patch;
}

}  // namespace sg::weberized
