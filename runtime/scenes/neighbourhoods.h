#pragma once

#include <algorithm>
#include <bitset>
#include <cstdlib>
#include <vector>

#include "runtime/grammar/model.h"

namespace sg {

/// Grid steps within which two points touch, diagonals included.
inline constexpr double touching = 1.75;

/// A set of the offsets at which points touch. It holds each one's opposite too.
class Steps {
 public:
  void add(const Stencil& stencil);
  [[nodiscard]] bool contains(const Offset& offset) const {
    const auto [x, y, z] = offset;
    return std::max({std::abs(x), std::abs(y), std::abs(z)}) <= 1 && cells_[13 + x + (3 * y) + (9 * z)];
  }
  [[nodiscard]] bool empty() const { return cells_.none(); }

 private:
  std::bitset<27> cells_;
};

/// Which poses round a brick may belong to the same object. Distances are in the grammar's units.
struct Neighbourhood {
  double core = 0;   ///< Poses this near belong to it.
  double reach = 0;  ///< So do poses this near, if the belief stretches to them without a gap.
  /// Distinct objects often touch, as along a curve, so poses merge only while their expected number rounds to one.
  bool crowded = false;
  Steps steps;  ///< To the next link of its chain, which is never the same object.
};

/// For each plane, from the grammar's spreads, sizes, recursions and repeated children.
std::vector<Neighbourhood> neighbourhoods_of(const Model& model);

}  // namespace sg
