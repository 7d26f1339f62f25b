#include "runtime/inference/slot_width.h"

#include <algorithm>
#include <cstdlib>

#include "runtime/grammar/links.h"

namespace sg::bp {
namespace {

struct Limits {
  std::size_t edges;
  int reach;
};

// A sweep carries a message along a whole chain, where a convolution moves it one step, so recursion is worth more
// edges. Beside a wide slot only local edges stay narrow: any others would put the parent's planes in tiles.
constexpr Limits recursive_limits{256, 32};
constexpr Limits plain_limits{12, 12};
constexpr Limits local_only{12, 0};

bool fits(const Model& model, const Plane& parent, const Slot& slot, Limits limits) {
  std::size_t edges = 0;
  for (const Patch& patch : slot.patches) {
    if (patch.targets.empty()) continue;
    const Plane& child = model.planes[patch.targets[0].plane];
    if (child.axes != parent.axes || (parent.axes > 0 && child.step != parent.step)) return false;
    if (patch.stencil->anywhere) return false;
    edges += patch.targets.size() * patch.stencil->taps.size();
    if (edges > limits.edges) return false;
    for (const Stencil::Tap& tap : patch.stencil->taps)
      if (std::ranges::any_of(tap.offset, [&](int step) { return std::abs(step) > limits.reach; })) return false;
  }
  return true;
}

}  // namespace

WideSlots::WideSlots(const Model& model) {
  const std::vector<int> cycle = recursion_groups(*model.grammar);

  std::vector<bool> has_wide(model.symbols.size());
  const auto mark = [&](bool beside_wide) {
    for (const Plane& plane : model.planes) {
      if (beside_wide && !has_wide[plane.symbol]) continue;
      for_each_slot(plane, [&](const Slot& slot, double) {
        const bool recursive = cycle[plane.symbol] == cycle[symbol_of(model, slot)];
        const Limits otherwise = beside_wide ? local_only : plain_limits;
        if (fits(model, plane, slot, recursive ? recursive_limits : otherwise)) return;
        children_.emplace(plane.symbol, slot.origins[0]);
        has_wide[plane.symbol] = true;
      });
    }
  };
  mark(false);
  mark(true);
}

bool WideSlots::contains(const Plane& parent, const Slot& slot) const {
  return children_.contains({parent.symbol, slot.origins[0]});
}

}  // namespace sg::bp
