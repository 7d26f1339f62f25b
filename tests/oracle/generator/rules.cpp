#include <fmt/format.h>

#include <algorithm>

#include "tests/oracle/generator/writer.h"

namespace sg::oracle {
namespace {

bool is_random(const Value& value) {
  return std::ranges::any_of(std::array{"any", "choice", "normal", "uniform"},
                             [&](const char* word) { return value.text.find(word) != std::string::npos; });
}

ChildSketch draw_child(Writer& writer, const std::vector<SymbolSketch>& symbols, int parent_index, int index,
                       double default_keep) {
  Dice& dice = writer.dice;
  const SymbolSketch& parent = symbols[parent_index];
  const SymbolSketch& symbol = symbols[index];
  // Spreads from neighbouring parents overlap, and that makes loops.
  const bool may_spread = writer.style.shape != Shape::Tree || dice.chance(parent.axes == 0 ? 0.9 : 0.3);
  ChildSketch child{.text = symbol.name, .symbol = index, .keep = literal(default_keep)};

  std::vector<std::string> settings;
  for (const auto& [kind, range] : symbol.attributes) {
    const Value& value = child.values[kind] = draw_value(writer, parent, kind, range, may_spread);
    if (!value.text.empty()) settings.push_back(fmt::format("{} = {}", attribute_name(kind), value.text));
  }
  if (!settings.empty()) child.text += fmt::format("({})", fmt::join(settings, ", "));

  // `each` has no meaning if the child could land on grids of different steps.
  const bool several_grids = symbol.step.text.starts_with('s') && is_random(child.values.at(Kind::Scale));
  do {
    child.place = draw_place(writer, parent, symbol, may_spread);
  } while (several_grids && child.place.text.starts_with("each"));
  if (!child.place.text.empty()) child.text += " at " + child.place.text;

  // Recursion that is seldom cut short fills the image, and has several fixed points.
  const bool recurs = index <= parent_index && writer.style.shape != Shape::Tree;
  if (dice.chance(recurs ? 0.8 : 0.4)) {
    const double keep = writer.style.extreme && dice.chance(0.4) ? dice.pick({0.0, 1e-30, 1.0, 1.0})
                        : recurs                                 ? dice.pick({0.05, 0.2, 0.4, 0.7})
                                                                 : dice.pick({0.1, 0.5, 0.8, 0.99, 1.0});
    child.keep = draw_varying(writer, parent, keep);
    child.text += " keep " + child.keep.text;
  }
  return child;
}

/// Gives the rules of one condition probabilities, some of them left out or summing to 1 only roughly.
void draw_probabilities(Writer& writer, const SymbolSketch& symbol, std::vector<RuleSketch>& rules) {
  Dice& dice = writer.dice;
  const int count = static_cast<int>(rules.size());
  std::vector<double> shares = dice.shares(count);
  const int written = dice.chance(0.5) ? count : dice.between(0, count - 1);
  if (written == count && count > 1 && dice.chance(0.2)) shares[0] = std::round(shares[0] * 1e4 - 5) / 1e4;
  if (written > 0 && written < count && writer.style.extreme && dice.chance(0.4)) shares[0] = dice.pick({0.0, 1e-30});
  std::vector<Number> given;
  for (int i = 0; i < written; i++) {
    given.push_back(written < count ? draw_varying(writer, symbol, shares[i]) : draw_number(writer, shares[i]));
    rules[i].probability = given.back();
  }
  for (int i = written; i < count; i++) {
    rules[i].probability.at = [given, sharers = count - written](const Levels& at) {
      double left = 1;
      for (const Number& number : given) left -= number.at(at);
      return left / sharers;
    };
  }
}

std::vector<RuleSketch> draw_alternatives(Writer& writer, const std::vector<SymbolSketch>& symbols, int index,
                                          const std::vector<int>& candidates, double default_keep) {
  Dice& dice = writer.dice;
  std::vector<RuleSketch> rules(dice.pick({1, 1, 2, 2, 3}));
  const auto add = [&](RuleSketch& rule, const ChildSketch& child) {
    rule.children.insert(rule.children.begin() + dice.between(0, static_cast<int>(rule.children.size())), child);
  };
  const bool tree = writer.style.shape == Shape::Tree;
  const int last = static_cast<int>(candidates.size()) - 1;
  for (int i = 0, count = tree ? last + 1 : dice.between(1, 4); i < count; i++) {
    const ChildSketch child =
        draw_child(writer, symbols, index, candidates[tree ? i : dice.between(0, last)], default_keep);
    const auto any_rule = [&]() -> RuleSketch& { return rules[dice.between(0, static_cast<int>(rules.size()) - 1)]; };
    if (dice.chance(0.3)) {
      for (RuleSketch& rule : rules) add(rule, child);  // To be hoisted.
    } else {
      add(any_rule(), child);
    }
    if (dice.chance(0.15)) add(any_rule(), child);  // To be merged, or shared by only some of the rules.
  }
  draw_probabilities(writer, symbols[index], rules);
  return rules;
}

}  // namespace

void draw_rules(Writer& writer, std::vector<SymbolSketch>& symbols, int index, const std::vector<int>& candidates,
                double default_keep) {
  SymbolSketch& symbol = symbols[index];
  std::vector<Condition> conditions{{"", [](const Levels&) { return true; }}};
  if (!symbol.attributes.empty() && writer.dice.chance(0.3)) {
    const auto [test, opposite] = draw_conditions(writer, symbol);
    conditions = {test, opposite};
  }
  for (const Condition& condition : conditions) {
    for (RuleSketch& rule : draw_alternatives(writer, symbols, index, candidates, default_keep)) {
      rule.when = condition;
      symbol.rules.push_back(std::move(rule));
    }
  }
}

}  // namespace sg::oracle
