#include <fmt/format.h>

#include "tests/oracle/generator/writer.h"

namespace sg::oracle {
namespace {

LevelRange draw_range(Writer& writer, Kind kind) {
  Dice& dice = writer.dice;
  switch (kind) {
    case Kind::Angle:
      return {0, writer.palette.angles - 1};
    case Kind::Scale: {
      const int low = dice.pick({0, 0, 1}) * writer.palette.per_octave;
      return {low, low + dice.between(1, writer.palette.per_octave)};
    }
    case Kind::Integer: {
      const int low = dice.between(-2, 1);
      return {low, low + dice.between(0, 3)};
    }
    case Kind::Named:
      return {0, writer.palette.names - 1};
    case Kind::Mirror:
      return {0, 1};
    case Kind::Direction:
      return {0, writer.palette.directions - 1};
  }
  return {};
}

std::string attribute_text(const Palette& palette, Kind kind, const LevelRange& range) {
  switch (kind) {
    case Kind::Angle:
      return fmt::format("angle({})", palette.angles);
    case Kind::Scale:  // The last size is the first that reaches the upper end.
      return fmt::format("scale({}..{:.3f}, per_octave = {})", palette.pixels(range.low),
                         palette.pixels(range.high) * (range.high % palette.per_octave == 0 ? 1 : 0.95),
                         palette.per_octave);
    case Kind::Integer:
      return fmt::format("{}..{}", range.low, range.high);
    case Kind::Named:
      return palette.names == 2 ? "{hat, cap}" : "{hat, cap, bow}";
    case Kind::Mirror:
      return "mirror";
    case Kind::Direction:
      return fmt::format("direction({})", palette.directions);
  }
  return "";
}

SymbolSketch draw_symbol(Writer& writer, int index, const std::vector<Kind>& kinds) {
  Dice& dice = writer.dice;
  const Style& style = writer.style;
  SymbolSketch symbol{.name = std::string(1, static_cast<char>('A' + index)), .axes = style.axes, .step = literal(1)};
  if (dice.chance(0.2)) symbol.axes = dice.between(0, style.axes);

  int planes = 1;
  for (const Kind kind : kinds) {
    const LevelRange range = draw_range(writer, kind);
    const int needed_axes = kind == Kind::Direction ? 3 : kind == Kind::Angle ? 2 : 0;
    const int more = planes * (range.high - range.low + 1);
    if (symbol.axes < needed_axes || more > style.max_planes || dice.chance(0.3)) continue;
    symbol.attributes[kind] = range;
    planes = more;
  }

  if (symbol.axes > 0 && symbol.has(Kind::Scale) && dice.chance(0.6)) {
    const double per_step = dice.pick({1.0, 1.0, 1.5});
    symbol.step = {fmt::format("s / {}", per_step), [per_step, palette = writer.palette](const Levels& at) {
                     return palette.pixels(at.at(Kind::Scale)) / per_step;
                   }};
  } else if (symbol.axes > 0 && dice.chance(0.2)) {
    symbol.step = literal(dice.pick({0.5, 1.5, 2.0, 2.0, 3.0, 7.0}));
  }

  const double root = style.extreme && dice.chance(0.6) ? dice.pick({0.0, 0.0, 0.0, 1.0, 1e-30, 1e-12})
                      : index > 0 && dice.chance(0.1)   ? 0
                                                        : dice.pick({1e-4, 1e-3, 0.01, 0.02, 0.05, 0.3});
  symbol.root = draw_varying(writer, symbol, root);
  return symbol;
}

std::string declaration_text(Writer& writer, const SymbolSketch& symbol) {
  Dice& dice = writer.dice;
  std::vector<std::string> parts{"x", "y", "z"};
  parts.resize(symbol.axes);
  for (const auto& [kind, range] : symbol.attributes)
    parts.push_back(fmt::format("{}: {}", attribute_name(kind), attribute_text(writer.palette, kind, range)));
  std::string pose = fmt::format("({})", fmt::join(parts, ", "));
  if (symbol.step.text != "1") pose += " step " + symbol.step.text;

  std::string text = dice.chance(0.3) ? fmt::format("pose Of{0} = {1};\nsymbol {0}: Of{0}", symbol.name, pose)
                                      : fmt::format("symbol {}: {}", symbol.name, pose);
  if (symbol.root.text != "0") text += " root " + symbol.root.text;
  if (symbol.axes == 2 && dice.chance(0.1)) text += symbol.has(Kind::Scale) ? " box (0.4 * s, s)" : " box (3, 2)";
  return text + ";\n";
}

std::string rule_text(Dice& dice, const SymbolSketch& symbol, const RuleSketch& rule) {
  std::vector<std::string> children;
  for (const ChildSketch& child : rule.children) children.push_back(child.text);
  const auto optional = [](const char* before, const std::string& text) { return text.empty() ? text : before + text; };
  return fmt::format("{}{} {} <{}>{};\n", symbol.name, optional(" when ", rule.when.text), dice.pick({"->", "->", "→"}),
                     fmt::join(children, ", "), optional(" : ", rule.probability.text));
}

/// For each symbol, those that its rules may name.
std::vector<std::vector<int>> draw_candidates(Dice& dice, Shape shape, int count) {
  std::vector<std::vector<int>> candidates(count);
  if (shape == Shape::Tree) {
    for (int symbol = 1; symbol < count; symbol++) {
      const int other = dice.between(0, symbol - 1);
      const bool below = dice.chance(0.75);
      candidates[below ? other : symbol].push_back(below ? symbol : other);
    }
    const int chain = dice.between(0, count - 1);
    if (count == 1 || dice.chance(0.5)) candidates[chain].push_back(chain);
    return candidates;
  }
  for (int parent = 0; parent < count; parent++) {
    for (int child = 0; child < count; child++) {
      const bool recursion = shape == Shape::Recursive && dice.chance(child == parent ? 0.6 : 0.2);
      if (child > parent || recursion) candidates[parent].push_back(child);
    }
  }
  return candidates;
}

}  // namespace

Sketch draw_sketch(Dice& dice, const Style& style) {
  Writer writer{
      dice, style, {dice.pick({2, 3, 4, 4, 6, 8}), dice.between(1, 3), dice.between(2, 3), dice.pick({4, 6, 9})}};
  std::vector<Kind> kinds;
  for (const Kind kind : {Kind::Scale, Kind::Integer, Kind::Named, Kind::Mirror})
    if (dice.chance(0.3)) kinds.push_back(kind);
  if (dice.chance(0.5))
    kinds.insert(kinds.begin(), style.axes == 3 && dice.chance(0.7) ? Kind::Direction : Kind::Angle);

  Sketch sketch{.palette = writer.palette};
  const int count = dice.between(1, style.max_symbols);
  for (int index = 0; index < count; index++) sketch.symbols.push_back(draw_symbol(writer, index, kinds));
  const double default_keep = dice.pick({1.0, 1.0, 1.0, 0.9, 0.6});
  const std::vector<std::vector<int>> candidates = draw_candidates(dice, style.shape, count);
  for (int index = 0; index < count; index++)
    if (!candidates[index].empty()) draw_rules(writer, sketch.symbols, index, candidates[index], default_keep);

  sketch.text = (dice.chance(0.2) ? "grammar drawn;  // A comment.\n" : "") + writer.constants;
  for (const SymbolSketch& symbol : sketch.symbols) sketch.text += declaration_text(writer, symbol);
  if (default_keep < 1) sketch.text += fmt::format("keep {};\n", default_keep);
  for (const SymbolSketch& symbol : sketch.symbols)
    for (const RuleSketch& rule : symbol.rules) sketch.text += rule_text(dice, symbol, rule);
  return sketch;
}

}  // namespace sg::oracle
