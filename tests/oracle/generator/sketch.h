#pragma once

#include <cmath>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "runtime/graph/graph.h"

/// A sketch is a random grammar as source text, together with what the language says that the text means. The meaning
/// is worked out without the parser or sg::resolve, so that it can test them.
namespace sg::oracle {

using Kind = Attribute::Kind;

/// A brick's attributes. A symbol has at most one of each kind, and each value is a whole number, its level: the index
/// of an angle, a direction or a name, an integer itself, or i for a scale of 2^(i / per_octave) pixels.
using Levels = std::map<Kind, int>;

/// What the attributes of one kind have in common throughout a grammar.
struct Palette {
  int angles = 4;
  int per_octave = 1;
  int names = 2;
  int directions = 6;
  [[nodiscard]] double pixels(int level) const { return std::exp2(static_cast<double>(level) / per_octave); }
};

/// A piece of source and its value for a brick.
template <typename Meaning>
struct Phrase {
  std::string text;
  std::function<Meaning(const Levels&)> at;
};
using Number = Phrase<double>;
using Condition = Phrase<bool>;
using Value = Phrase<std::map<int, double>>;  ///< The probability of each level, in the attribute's range or not.

struct PlaceSketch {
  std::string text;  ///< Empty for no offset.
  Place::Kind kind = Place::Kind::Fixed;
  std::vector<std::vector<Number>> vectors;  ///< As in sg::Place.
  std::vector<double> numbers;
};

struct ChildSketch {
  std::string text;
  int symbol = 0;
  std::map<Kind, Value> values;  ///< One for each of the child's attributes.
  PlaceSketch place;
  Number keep;
};

struct RuleSketch {
  Condition when;
  std::vector<ChildSketch> children;
  Number probability;  ///< Before normalising. Its text is empty if it is left out of the source.
};

struct LevelRange {
  int low = 0;
  int high = 0;
};

struct SymbolSketch {
  std::string name;
  int axes = 0;
  std::map<Kind, LevelRange> attributes;  ///< Declared in this order.
  Number step;
  Number root;
  std::vector<RuleSketch> rules;
  [[nodiscard]] bool has(Kind kind) const { return attributes.contains(kind); }
};

struct Sketch {
  std::string text;
  Palette palette;
  std::vector<SymbolSketch> symbols;
};

enum class Shape : std::uint8_t {
  Tree,       ///< Likely to give a graph with no loops.
  Layered,    ///< No symbol is its own descendant.
  Recursive,  ///< Anything.
};

struct Style {
  Shape shape = Shape::Recursive;
  bool extreme = false;  ///< Probabilities of 0, 1 and 1e-30 too.
  int axes = 2;          ///< Of most symbols.
  int max_symbols = 4;
  int max_planes = 12;  ///< Of one symbol.
};

class Dice;
Sketch draw_sketch(Dice& dice, const Style& style);

/// The explicit graph that the language asks for, found by trying every grid point.
/// Nothing if it would have more than `max_size` bricks and edges.
std::optional<Graph> intended_graph(const Sketch& sketch, const Extent& extent, double max_size);

}  // namespace sg::oracle
