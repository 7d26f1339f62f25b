#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "tests/oracle/generator/writer.h"

namespace sg::oracle {
namespace {

Kind pick_attribute(Dice& dice, const SymbolSketch& symbol) {
  return std::next(symbol.attributes.begin(), dice.between(0, static_cast<int>(symbol.attributes.size()) - 1))->first;
}

Number draw_factor(Writer& writer, const SymbolSketch& symbol) {
  const Kind kind = pick_attribute(writer.dice, symbol);
  if (kind == Kind::Scale && writer.dice.chance(0.7))
    return {"(1 / sqrt(s))",
            [palette = writer.palette](const Levels& at) { return 1 / std::sqrt(palette.pixels(at.at(Kind::Scale))); }};
  if (kind == Kind::Integer && writer.dice.chance(0.7))
    return {"min(1, (1 + abs(k)) / 4)",
            [](const Levels& at) { return std::min(1.0, (1 + std::abs(at.at(Kind::Integer))) / 4.0); }};
  if (kind == Kind::Mirror && writer.dice.chance(0.7))
    return {"(1 - 0.5 * side)", [](const Levels& at) { return 1 - 0.5 * at.at(Kind::Mirror); }};
  const Condition test = draw_conditions(writer, symbol).first;
  return {"(" + test.text + ")", [test](const Levels& at) { return test.at(at) ? 1.0 : 0.0; }};
}

}  // namespace

const char* attribute_name(Kind kind) {
  return std::array{"t", "s", "k", "kind", "side", "d"}.at(static_cast<std::size_t>(kind));
}

const char* value_name(int level) { return std::array{"hat", "cap", "bow"}.at(level); }

Number literal(double value) {
  return {fmt::format("{}", value), [value](const Levels&) { return value; }};
}

Number draw_number(Writer& writer, double value) {
  Number number = literal(value);
  if (!writer.dice.chance(0.1)) return number;
  const std::string name = fmt::format("c{}", writer.constant_count++);
  if (writer.dice.chance(0.3)) {
    writer.constants += fmt::format("const twice_{0} = {1};\nconst {0} = twice_{0} / 2;\n", name, 2 * value);
  } else {
    writer.constants += fmt::format("{} {} = {};\n", writer.dice.pick({"const", "param"}), name, value);
  }
  number.text = name;
  return number;
}

Number draw_varying(Writer& writer, const SymbolSketch& symbol, double value) {
  Number number = draw_number(writer, value);
  if (symbol.attributes.empty() || !writer.dice.chance(0.15)) return number;
  const Number factor = draw_factor(writer, symbol);
  return {number.text + " * " + factor.text, [value, factor](const Levels& at) { return value * factor.at(at); }};
}

std::pair<Condition, Condition> draw_conditions(Writer& writer, const SymbolSketch& symbol) {
  const Kind kind = pick_attribute(writer.dice, symbol);
  const LevelRange range = symbol.attributes.at(kind);
  const int level = writer.dice.between(range.low, range.high);
  const auto pair = [&](const char* yes, const char* no, const auto& right, const std::function<bool(int)>& test) {
    const auto side = [&](const char* comparison, bool expected) {
      return Condition{fmt::format("{} {} {}", attribute_name(kind), comparison, right),
                       [=](const Levels& at) { return test(at.at(kind)) == expected; }};
    };
    return std::pair{side(yes, true), side(no, false)};
  };
  if (kind == Kind::Named) return pair("==", "!=", value_name(level), [level](int own) { return own == level; });
  if (kind == Kind::Scale)
    return pair("<=", ">", fmt::format("{:.3f}", writer.palette.pixels(level) * 1.05),
                [level](int own) { return own <= level; });
  if (writer.dice.chance(0.5)) return pair("==", "!=", level, [level](int own) { return own == level; });
  return pair(">=", "<", level, [level](int own) { return own >= level; });
}

}  // namespace sg::oracle
