#pragma once

#include "tests/oracle/generator/dice.h"
#include "tests/oracle/generator/sketch.h"

namespace sg::oracle {

/// What the parts of one sketch are drawn with.
struct Writer {
  Dice& dice;
  Style style;
  Palette palette;
  std::string constants;  ///< The declarations that numbers have asked for so far.
  int constant_count = 0;
};

const char* attribute_name(Kind kind);
const char* value_name(int level);

Number literal(double value);
/// This value, now and then as a `const` or a `param`.
Number draw_number(Writer& writer, double value);
/// As draw_number, now and then times a factor from 0 to 1 that depends on the brick's attributes.
Number draw_varying(Writer& writer, const SymbolSketch& symbol, double value);
/// A test of one of the symbol's attributes, and its opposite. The symbol must have one.
std::pair<Condition, Condition> draw_conditions(Writer& writer, const SymbolSketch& symbol);

/// The text is empty if the child inherits the value.
Value draw_value(Writer& writer, const SymbolSketch& parent, Kind kind, const LevelRange& range, bool may_spread);

PlaceSketch draw_place(Writer& writer, const SymbolSketch& parent, const SymbolSketch& child, bool may_spread);

/// Adds the rules of symbols[index].
void draw_rules(Writer& writer, std::vector<SymbolSketch>& symbols, int index, const std::vector<int>& candidates,
                double default_keep);

}  // namespace sg::oracle
