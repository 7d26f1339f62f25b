#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/grammar/expression.h"

namespace sg {

struct Constant {
  std::string name;
  Expression value;      ///< May use earlier constants only.
  bool learned = false;  ///< A `param`.
  SourceSpan span;
};

struct Attribute {
  enum class Kind { Angle, Scale, Integer, Named, Mirror, Direction };
  std::string name;
  Kind kind = Kind::Integer;
  /// Angle and Direction: count. Scale: low, high, per_octave. Integer: low, high.
  std::vector<Expression> arguments;
  std::vector<int> names;  ///< Named: indices into Grammar::names.
  SourceSpan span;
};

/// Where a child lies, in its parent's frame. Each vector has one element for each of the child's position axes.
struct Place {
  enum class Kind { Fixed, Choice, Normal, Uniform, Anywhere, EachBox, EachRadius };
  using Vector = std::vector<Expression>;
  Kind kind = Kind::Fixed;
  /// Fixed: the offset. Choice: the alternatives. Normal: mean, sigma. Uniform and EachBox: low, high.
  std::vector<Vector> vectors;
  /// Choice: a probability for each alternative. EachRadius: the radius.
  std::vector<Expression> numbers;
  SourceSpan span;
};

struct Child {
  int symbol = 0;
  std::vector<Expression> attributes;  ///< One for each of the child's attributes, inherited ones included.
  Place place;
  Expression keep;  ///< The file's default where the child has none.
  SourceSpan span;
};

struct Rule {
  std::optional<Expression> condition;
  std::vector<Child> children;
  std::optional<Expression> probability;
  SourceSpan span;  ///< Up to, but without, the semicolon.
};

struct Observation {
  struct Argument {
    std::string name;                ///< Empty if given by position.
    std::vector<Expression> values;  ///< One for a number, several for a tuple, none for a word.
    std::string word;                ///< A string, or a name that is neither a constant nor an attribute.
    SourceSpan span;
  };
  std::string model;
  std::vector<Argument> arguments;
  std::string weights;  ///< As written after `from`, relative to the file that `span` is in.
  SourceSpan span;
};

struct Symbol {
  std::string name;
  int axes = 0;  ///< Position axes: x, then y, then z.
  std::vector<Attribute> attributes;
  Expression step;
  Expression root;
  std::vector<Expression> box;  ///< Empty, or width and height.
  std::vector<Rule> rules;
  std::optional<Observation> observation;
  SourceSpan span;
};

/// A checked grammar, with its imports merged in.
struct Grammar {
  std::string name;
  std::vector<SourceFile> files;  ///< The first is the main file.
  std::vector<std::string> names;
  std::vector<Constant> constants;
  std::vector<Symbol> symbols;
};

}  // namespace sg
