#include "runtime/grammar/slots.h"

#include <cmath>
#include <list>
#include <tuple>

#include "runtime/grammar/child_values.h"
#include "runtime/grammar/cost.h"
#include "runtime/grammar/stencil_moments.h"

namespace sg {
namespace {

using Op = Expression::Op;

bool any_value_uses(const Child& child, std::initializer_list<Op> ops) {
  return std::ranges::any_of(child.attributes, [&](const Expression& value) { return uses_any(value, ops); });
}

double single_weight(const Slot& slot) {
  const Patch& patch = slot.patches[0];
  return slot.keep * patch.targets[0].probability * patch.stencil->taps[0].probability;
}

/// Orders slots so that those with the same pose distribution and keep are equivalent.
struct ByEdges {
  /// Drops the last bits, which depend on the order in which children were merged or alternatives added up.
  static double rounded(double probability) {
    int exponent = 0;
    const double fraction = std::frexp(probability, &exponent);
    return std::ldexp(std::round(fraction * 0x1p36), exponent - 36);
  }
  static bool before(const Patch& a, const Patch& b) {
    if (a.stencil != b.stencil) return a.stencil < b.stencil;
    return std::ranges::lexicographical_compare(a.targets, b.targets, [](const auto& p, const auto& q) {
      return std::tuple(p.plane, rounded(p.probability)) < std::tuple(q.plane, rounded(q.probability));
    });
  }
  bool operator()(const Slot* a, const Slot* b) const {
    if (rounded(a->keep) != rounded(b->keep)) return a->keep < b->keep;
    return std::ranges::lexicographical_compare(a->patches, b->patches, before);
  }
};

void join_origins(Slot& slot, const Slot& other) {
  slot.origins.insert(slot.origins.end(), other.origins.begin(), other.origins.end());
  slot.elastic = slot.elastic || other.elastic;
}

}  // namespace

bool names_single_brick(const Slot& slot) {
  return slot.patches.size() == 1 && slot.patches[0].targets.size() == 1 && slot.patches[0].stencil->taps.size() == 1;
}

/// A slot with a patch for each step among the planes that the child's attributes can take, and no stencils yet.
Slot SlotMaker::reach_planes(int plane, const Child& child) {
  const SymbolPlanes& symbol = model_->symbols[child.symbol];
  std::vector<Patch::Target> targets{{0, 1}};
  double outside = 0;
  for (int attribute = 0; attribute < static_cast<int>(symbol.values.size()); attribute++) {
    const ValueChoice choice = choose_value(*model_, plane, child, attribute, candidates_);
    outside += (1 - outside) * choice.outside;
    std::vector<Patch::Target> longer;
    longer.reserve(targets.size() * choice.options.size());
    for (const Patch::Target& target : targets)
      for (const ValueChoice::Option& option : choice.options)
        longer.push_back({(target.plane * static_cast<int>(symbol.values[attribute].size())) + option.index,
                          target.probability * option.probability});
    targets_.spend(static_cast<double>(longer.size()), child.span);
    targets = std::move(longer);
  }
  Slot slot{.keep = probability_value({model_, plane}, child.keep, "keep")};
  slot.absent = (1 - slot.keep) + (slot.keep * outside);
  std::map<double, std::size_t> patch_of_step;
  for (Patch::Target target : targets) {
    target.plane += symbol.first;
    const auto [entry, is_new] = patch_of_step.try_emplace(model_->planes[target.plane].step, slot.patches.size());
    if (is_new) slot.patches.emplace_back();
    slot.patches[entry->second].targets.push_back(target);
  }
  return slot;
}

void SlotMaker::leave_out_parent(int plane, const SourceSpan& span, Slot& slot) {
  for (Patch& patch : slot.patches) {
    const auto own = std::ranges::find(patch.targets, plane, &Patch::Target::plane);
    const Stencil::Tap* origin = find_tap(*patch.stencil, {});
    if (own == patch.targets.end() || origin == nullptr) continue;
    Patch rest{{*own}, stencils_.without_origin(patch.stencil, span)};
    slot.absent += slot.keep * own->probability * origin->probability;
    patch.targets.erase(own);
    if (rest.stencil) slot.patches.push_back(std::move(rest));
    std::erase_if(slot.patches, [](const Patch& each) { return each.targets.empty(); });
    return;
  }
}

void SlotMaker::add(int plane, const Frame& frame, ChildOrigin origin, std::vector<Slot>& slots) {
  const Scope scope{model_, plane};
  const Child& child = model_->grammar->symbols[model_->planes[plane].symbol].rules[origin.rule].children[origin.child];
  const Place& place = child.place;
  const bool each = place.kind == Place::Kind::EachBox || place.kind == Place::Kind::EachRadius;
  const bool spread = place.kind != Place::Kind::Fixed && place.kind != Place::Kind::Choice;

  count(1, child.span);
  Slot slot = reach_planes(plane, child);
  if (slot.patches.empty()) return;
  if (const auto grids = static_cast<double>(slot.patches.size()); grids > 1) {
    patches_.spend(grids, child.span);
    count_cost((grids - 1) * cost_of(place), place.span);
  }
  slot.origins = {origin};
  slot.elastic = spread || any_value_uses(child, {Op::Uniform, Op::Normal, Op::Near});
  slot.certain = child.keep.op == Op::Number && child.keep.value == 1 && (each || place.kind == Place::Kind::Fixed) &&
                 !any_value_uses(child, {Op::Choice, Op::Uniform, Op::Normal, Op::Any, Op::Near});
  for (Patch& patch : slot.patches) {
    const Plane& target = model_->planes[patch.targets[0].plane];
    patch.stencil = stencils_.make(scope, frame, place, target.axes, target.step);
  }
  const auto append = [&](Slot finished) {
    leave_out_parent(plane, place.span, finished);
    if (!finished.patches.empty()) slots.push_back(std::move(finished));
  };
  if (!each) {
    append(std::move(slot));
    return;
  }

  if (slot.patches.size() > 1)
    refuse(scope, place.span, "each-on-several-grids",
           "`each` needs one grid, but this child's attributes choose between grids of different steps",
           "make the choice in a symbol of its own, and let that symbol's rule hold the `each`");
  const SharedStencil region = slot.patches[0].stencil;
  count(static_cast<double>(region->taps.size()), place.span);
  targets_.spend(static_cast<double>(region->taps.size() * slot.patches[0].targets.size()), place.span);
  for (const Stencil::Tap& tap : region->taps) {
    slot.patches[0].stencil = stencils_.single(tap.offset, place.span);
    append(slot);
    slot.part++;
  }
}

void SlotMaker::merge(std::vector<Slot>& slots) {
  if (slots.size() < 2) return;
  std::map<std::pair<int, Offset>, std::size_t> first_naming;
  std::vector<Slot> merged;
  for (Slot& slot : slots) {
    if (names_single_brick(slot)) {
      const int plane = slot.patches[0].targets[0].plane;
      const Offset offset = slot.patches[0].stencil->taps[0].offset;
      const auto [entry, is_new] = first_naming.try_emplace({plane, offset}, merged.size());
      if (!is_new) {
        Slot& first = merged[entry->second];
        first.keep = single_weight(first) + (first.absent * single_weight(slot));
        first.absent *= slot.absent;
        if (first.absent == 0) first.keep = 1;
        first.patches = {{{{plane, 1}}, stencils_.single(offset, {})}};
        first.certain = first.certain || slot.certain;
        join_origins(first, slot);
        continue;
      }
    }
    merged.push_back(std::move(slot));
  }
  slots = std::move(merged);
}

void hoist_shared_children(Plane& plane) {
  if (plane.expansions.empty()) return;
  if (plane.expansions.size() == 1) {
    plane.shared.swap(plane.expansions[0].slots);
    return;
  }
  // A rule may hold the same spread twice, so each copy needs a copy of its own in every other rule.
  std::vector<std::map<const Slot*, std::list<Slot*>, ByEdges>> others(plane.expansions.size() - 1);
  for (std::size_t rule = 1; rule < plane.expansions.size(); rule++)
    for (Slot& slot : plane.expansions[rule].slots) others[rule - 1][&slot].push_back(&slot);
  for (Slot& slot : plane.expansions[0].slots) {
    const auto has_copy = [&](const auto& other) { return other.contains(&slot) && !other.at(&slot).empty(); };
    if (!std::ranges::all_of(others, has_copy)) continue;
    Slot& shared = plane.shared.emplace_back(slot);
    for (auto& other : others) {
      std::list<Slot*>& copies = other.at(&slot);
      join_origins(shared, *copies.front());
      shared.certain = shared.certain && copies.front()->certain;
      copies.front()->origins.clear();
      copies.pop_front();
    }
    slot.origins.clear();
  }
  for (Expansion& expansion : plane.expansions)
    std::erase_if(expansion.slots, [](const Slot& slot) { return slot.origins.empty(); });
}

}  // namespace sg
