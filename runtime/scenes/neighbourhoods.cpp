#include "runtime/scenes/neighbourhoods.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "runtime/grammar/links.h"
#include "runtime/grammar/stencil_moments.h"

namespace sg {
namespace {

constexpr double core_share_of_size = 0.15;
constexpr double least_reach = 3;      ///< Grid steps.
constexpr double furthest_reach = 48;  ///< Grid steps.
/// Above this chance that a root touches another, merging them would lose objects.
constexpr double crowded_roots = 0.01;
/// Siblings are compared with this many before them, which finds the neighbours in an `each` region.
constexpr std::size_t siblings_compared = 32;

/// What the grammar says about the bricks of one plane.
struct Facts {
  double spacing = std::numeric_limits<double>::infinity();  ///< How near to each other it puts distinct ones.
  double spread = 0;                                         ///< The widest sigma between one and a parent or child.
  bool crowded = false;
  bool linked = false;
  int parent_symbol = -1;
  bool several_parent_symbols = false;
  bool recursive = false;
  Steps steps;
};

class Survey {
 public:
  explicit Survey(const Model& model)
      : model_(&model), groups_(recursion_groups(*model.grammar)), facts_(model.planes.size()) {
    for (const SymbolPlanes& symbol : model.symbols) note_roots(symbol);
    for (int plane = 0; plane < static_cast<int>(facts_.size()); plane++) {
      for_each_slot(model.planes[plane], [&](const Slot& slot, double) { note_child(plane, slot); });
      for (const Expansion& expansion : model.planes[plane].expansions) note_siblings(model.planes[plane], expansion);
    }
    hand_down();
  }

  [[nodiscard]] const Facts& of(int plane) const { return facts_[plane]; }

 private:
  [[nodiscard]] double step_of(const Patch& patch) const { return model_->planes[patch.targets[0].plane].step; }

  /// Roots of very different sizes are never merged, so a wide range of scales makes no crowd.
  void note_roots(const SymbolPlanes& symbol) {
    std::map<double, double> by_scale;
    for (int plane = symbol.first; plane < symbol.first + symbol.count; plane++)
      by_scale[frame_of(*model_, plane).scale] += model_->planes[plane].root;
    const int axes = model_->planes[symbol.first].axes;
    for (int plane = symbol.first; plane < symbol.first + symbol.count; plane++) {
      const double scale = frame_of(*model_, plane).scale;
      double roots = 0;
      for (auto at = by_scale.lower_bound(scale / 2); at != by_scale.end() && at->first <= 2 * scale; ++at)
        roots += at->second;
      facts_[plane].crowded = axes == 0 || roots * std::pow(3, axes) > crowded_roots;
    }
  }

  void note_child(int plane, const Slot& slot) {
    const int symbol = model_->planes[plane].symbol;
    Facts& parent = facts_[plane];
    parent.linked = true;
    for (const Patch& patch : slot.patches) {
      const Moments& moments = moments_.of(*patch.stencil);
      const double spread = moments.spread * step_of(patch);
      parent.spread = std::max(parent.spread, spread);
      if (groups_[symbol_of(*model_, slot)] == groups_[symbol] && !patch.stencil->anywhere) {
        parent.spacing = std::min(parent.spacing, moments.distance * step_of(patch));
        parent.recursive = true;
        parent.steps.add(*patch.stencil);
      }
      for (const Patch::Target& target : patch.targets) {
        Facts& child = facts_[target.plane];
        child.spread = std::max(child.spread, spread);
        child.several_parent_symbols |= child.parent_symbol >= 0 && child.parent_symbol != symbol;
        child.parent_symbol = symbol;
        child.linked = true;
      }
    }
  }

  void note_siblings(const Plane& plane, const Expansion& expansion) {
    std::map<int, std::vector<const Slot*>> by_symbol;
    for (const auto* slots : {&plane.shared, &expansion.slots})
      for (const Slot& slot : *slots) {
        std::vector<const Slot*>& earlier = by_symbol[symbol_of(*model_, slot)];
        for (std::size_t i = earlier.size() - std::min(earlier.size(), siblings_compared); i < earlier.size(); i++)
          note_pair(*earlier[i], slot);
        earlier.push_back(&slot);
      }
  }

  void note_pair(const Slot& a, const Slot& b) {
    const Patch& p = a.patches[0];
    const Patch& q = b.patches[0];
    if (p.stencil->anywhere || q.stencil->anywhere) return;
    const Moments& m = moments_.of(*p.stencil);
    const Moments& n = moments_.of(*q.stencil);
    Vector3 between{};
    for (int axis = 0; axis < 3; axis++) between[axis] = (m.mean[axis] * step_of(p)) - (n.mean[axis] * step_of(q));
    const double distance = std::sqrt(dot(between, between));
    const bool overlap = distance < 2 * ((m.spread * step_of(p)) + (n.spread * step_of(q)));
    for (const Slot* slot : {&a, &b})
      for_each_target(*slot, [&](const Patch&, const Patch::Target& target) {
        Facts& child = facts_[target.plane];
        child.crowded |= overlap;
        if (!overlap) child.spacing = std::min(child.spacing, distance);
      });
  }

  /// Children lie as near to each other as their parents do.
  void hand_down() {
    std::vector<int> open(facts_.size());
    std::iota(open.begin(), open.end(), 0);
    std::ranges::sort(open, std::greater{}, [&](int plane) { return facts_[plane].spacing; });
    while (!open.empty()) {
      const int plane = open.back();
      open.pop_back();
      if (model_->planes[plane].axes == 0) continue;
      for_each_slot(model_->planes[plane], [&](const Slot& slot, double) {
        for_each_target(slot, [&](const Patch&, const Patch::Target& target) {
          const Facts& parent = facts_[plane];
          Facts& child = facts_[target.plane];
          if (parent.spacing < child.spacing || (parent.crowded && !child.crowded)) open.push_back(target.plane);
          child.spacing = std::min(child.spacing, parent.spacing);
          child.crowded |= parent.crowded;
        });
      });
    }
  }

  const Model* model_;
  std::vector<int> groups_;
  std::vector<Facts> facts_;
  StencilMoments moments_;
};

/// The shorter side of its box, or its scale, or 0.
double size_of(const Model& model, int plane) {
  const Symbol& symbol = model.grammar->symbols[model.planes[plane].symbol];
  if (!symbol.box.empty())
    return std::min(evaluate(model, plane, symbol.box[0]), evaluate(model, plane, symbol.box[1]));
  const bool scaled = std::ranges::count(symbol.attributes, Attribute::Kind::Scale, &Attribute::kind) > 0;
  return scaled ? frame_of(model, plane).scale : 0;
}

Neighbourhood neighbourhood(const Facts& facts, double step, double size) {
  if (facts.spacing < 2 * touching * step)
    return {.reach = facts.recursive ? touching * step : 0, .crowded = true, .steps = facts.steps};
  // Nothing suggests that such a brick is more than a pixel, which a neighbour's other part may touch.
  const bool rigid = size == 0 && facts.spread == 0;
  if (rigid && (!facts.linked || facts.several_parent_symbols)) return {.crowded = true};
  const double core = core_share_of_size * size;
  const double reach = std::max({least_reach * step, 2 * core, 4 * facts.spread});
  const double limit = std::min(facts.spacing / 2, furthest_reach * step);
  return {.core = std::min(core, limit), .reach = std::min(reach, limit), .crowded = facts.crowded};
}

}  // namespace

void Steps::add(const Stencil& stencil) {
  for (int cell = 0; cell < 27; cell++) {
    const Offset offset{(cell % 3) - 1, (cell / 3 % 3) - 1, (cell / 9) - 1};
    if (offset != Offset{} && find_tap(stencil, offset) != nullptr) cells_.set(cell).set(26 - cell);
  }
}

std::vector<Neighbourhood> neighbourhoods_of(const Model& model) {
  const Survey survey(model);
  std::vector<Neighbourhood> result;
  result.reserve(model.planes.size());
  for (int plane = 0; plane < static_cast<int>(model.planes.size()); plane++)
    result.push_back(neighbourhood(survey.of(plane), model.planes[plane].step, size_of(model, plane)));
  return result;
}

}  // namespace sg
