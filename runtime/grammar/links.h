#pragma once

#include <vector>

#include "runtime/grammar/model.h"

namespace sg {

/// Calls visit(slot, probability of its rule) for every slot of a plane; a shared slot's rule has probability 1.
template <class Visit>
void for_each_slot(const Plane& plane, const Visit& visit) {
  for (const Slot& slot : plane.shared) visit(slot, 1.0);
  for (const Expansion& expansion : plane.expansions)
    for (const Slot& slot : expansion.slots) visit(slot, expansion.probability);
}

/// Calls visit(patch, target) for every plane that a slot reaches.
template <class Visit>
void for_each_target(const Slot& slot, const Visit& visit) {
  for (const Patch& patch : slot.patches)
    for (const Patch::Target& target : patch.targets) visit(patch, target);
}

inline int symbol_of(const Model& model, const Slot& slot) {
  return model.planes[slot.patches[0].targets[0].plane].symbol;
}

using Links = std::vector<std::vector<int>>;  ///< For each node, the nodes that it leads to.

/// The nodes, each before those that it leads to, as far as cycles allow.
std::vector<int> parents_first(const Links& links);

/// For each node, a number that it shares with just the nodes that it both reaches and is reached from.
/// The numbers count up from 0, parents first.
std::vector<int> cycle_groups(const Links& links);

/// cycle_groups of the symbols, linked from parent to child.
std::vector<int> recursion_groups(const Grammar& grammar);

}  // namespace sg
