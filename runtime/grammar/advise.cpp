#include <fmt/core.h>

#include <set>

#include "runtime/grammar/checks.h"
#include "runtime/grammar/links.h"
#include "runtime/grammar/loops.h"

namespace sg {
namespace {

constexpr auto warning = Problem::Severity::Warning;

/// Children that were merged, and rules and children that never come into play.
void advise_on_rules(const Model& model, int index, std::vector<Problem>& advice) {
  const Symbol& symbol = model.grammar->symbols[index];
  std::set<int> applied;
  std::set<ChildOrigin> present;
  std::set<ChildOrigin> merged;
  for (int i = 0; i < model.symbols[index].count; i++) {
    const Plane& plane = model.planes[model.symbols[index].first + i];
    for (const Expansion& expansion : plane.expansions) applied.insert(expansion.rule);
    for_each_slot(plane, [&](const Slot& slot, double) {
      present.insert(slot.origins.begin(), slot.origins.end());
      for (std::size_t k = 1; k < slot.origins.size(); k++)
        if (slot.origins[k].rule == slot.origins[k - 1].rule) merged.insert(slot.origins[k]);
    });
  }
  for (int r = 0; r < static_cast<int>(symbol.rules.size()); r++) {
    const Rule& rule = symbol.rules[r];
    if (!applied.contains(r)) {
      advice.push_back({"rule-never-applies", fmt::format("no pose of {} passes this rule's condition", symbol.name),
                        "compare the condition with the attributes' values", rule.span, warning});
      continue;
    }
    for (int c = 0; c < static_cast<int>(rule.children.size()); c++) {
      const Child& child = rule.children[c];
      const std::string& name = model.grammar->symbols[child.symbol].name;
      if (!present.contains({r, c}))
        advice.push_back({"child-always-absent",
                          fmt::format("this {} is always absent: it is its own parent, or out of range", name),
                          "move it with `at`, or keep its attributes in range with clamp(...)", child.span, warning});
      if (merged.contains({r, c}))
        advice.push_back({"merged-children",
                          fmt::format("this {0} names the same brick as an earlier one, so the two are one {0}", name),
                          "give each a place of its own with `at`", child.span, warning});
    }
  }
}

void advise_on_unreachable(const Model& model, std::vector<Problem>& advice) {
  std::vector<bool> reached(model.planes.size());
  std::vector<bool> possible(model.symbols.size());
  std::vector<int> open;
  const auto reach = [&](int plane) {
    if (!reached[plane]) open.push_back(plane);
    reached[plane] = true;
    possible[model.planes[plane].symbol] = true;
  };
  for (int plane = 0; plane < static_cast<int>(model.planes.size()); plane++)
    if (model.planes[plane].root > 0) reach(plane);
  while (!open.empty()) {
    const int plane = open.back();
    open.pop_back();
    for_each_slot(model.planes[plane], [&](const Slot& slot, double chosen) {
      for_each_target(slot, [&](const Patch&, const Patch::Target& target) {
        if (chosen > 0 && slot.keep > 0 && target.probability > 0) reach(target.plane);
      });
    });
  }
  for (std::size_t i = 0; i < possible.size(); i++) {
    const Symbol& symbol = model.grammar->symbols[i];
    if (!possible[i])
      advice.push_back({"never-on", fmt::format("{} can never turn on: no root leads to it", symbol.name),
                        "give it, or a symbol above it, a root such as `root 1e-6`", symbol.span, warning});
  }
}

}  // namespace

std::vector<Problem> advise(const Model& model) {
  std::vector<Problem> advice = advise_on_loops(model);
  for (int symbol = 0; symbol < static_cast<int>(model.symbols.size()); symbol++)
    advise_on_rules(model, symbol, advice);
  advise_on_unreachable(model, advice);
  sort_by_place(advice);
  return advice;
}

}  // namespace sg
