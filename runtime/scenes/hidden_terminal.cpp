#include "runtime/scenes/hidden_terminal.h"

namespace sg {

void add_hidden_terminal(Model& model, int symbol, double step) {
  auto grammar = std::make_shared<Grammar>(*model.grammar);
  const auto hidden = static_cast<int>(grammar->symbols.size());
  const auto hidden_plane = static_cast<int>(model.planes.size());
  const Symbol& original = model.grammar->symbols[symbol];
  grammar->symbols.push_back(
      {.name = original.name, .axes = original.axes, .step = {.value = step}, .span = original.span});
  std::vector<Rule>& rules = grammar->symbols[symbol].rules;
  if (rules.empty()) rules.emplace_back();
  const ChildOrigin origin{0, static_cast<int>(rules[0].children.size())};
  rules[0].children.push_back({.symbol = hidden, .keep = {.value = 1}});

  model.symbols.push_back({.first = hidden_plane, .count = 1});
  model.planes.push_back({.symbol = hidden, .axes = original.axes, .step = step});
  const auto here = std::make_shared<const Stencil>(Stencil{.taps = {{{}, 1}}});
  for (int i = 0; i < model.symbols[symbol].count; i++) {
    Plane& plane = model.planes[model.symbols[symbol].first + i];
    if (plane.expansions.empty()) plane.expansions.push_back({.probability = 1});
    plane.shared.push_back({.patches = {{{{hidden_plane, 1}}, here}}, .certain = true, .origins = {origin}});
  }
  model.grammar = std::move(grammar);
}

}  // namespace sg
