#pragma once

#include <set>
#include <utility>

#include "runtime/grammar/model.h"

namespace sg::bp {

/// Decides which children of a grammar are convolved rather than stored edge by edge.
class WideSlots {
 public:
  explicit WideSlots(const Model& model);
  [[nodiscard]] bool contains(const Plane& parent, const Slot& slot) const;

 private:
  std::set<std::pair<int, ChildOrigin>> children_;
};

}  // namespace sg::bp
