#pragma once

#include <set>
#include <utility>

#include "runtime/grammar/model.h"

namespace sg::bp {

/// Calls visit(slot) for the shared slots of a plane, then for those of each rule.
template <class Visit>
void for_each_slot(const Plane& plane, Visit&& visit) {
  for (const Slot& slot : plane.shared) visit(slot);
  for (const Expansion& expansion : plane.expansions)
    for (const Slot& slot : expansion.slots) visit(slot);
}

/// Decides which children of a grammar are convolved rather than stored edge by edge.
class WideSlots {
 public:
  explicit WideSlots(const Model& model);
  [[nodiscard]] bool contains(const Plane& parent, const Slot& slot) const;

 private:
  std::set<std::pair<int, ChildOrigin>> children_;
};

}  // namespace sg::bp
