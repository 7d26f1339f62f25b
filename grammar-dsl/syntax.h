#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/grammar/expression.h"

/// The syntax tree of one file: what was written, with no name looked up.
namespace sgc::syntax {

/// A name, a dotted name such as p.EYE, or the contents of a string.
struct Word {
  std::string text;
  sg::SourceSpan span;
};

struct Term {
  enum class Kind {
    Number,     ///< `value`. A minus sign before a number is part of it.
    Degrees,    ///< `value`.
    String,     ///< `text`.
    Name,       ///< `text`.
    Operation,  ///< `op` on one or two operands.
    Tuple,      ///< Any number of operands in brackets, so also a bracketed expression.
    Call,       ///< `text`(operands).
    Range,      ///< low..high
    Labelled,   ///< `text` = operand
    Weighted,   ///< value: probability
  };
  Kind kind = Kind::Number;
  sg::SourceSpan span;
  std::vector<Term> operands;
  std::string text;
  double value = 0;
  sg::Expression::Op op = sg::Expression::Op::Number;
};

struct Import {
  Word target;
  bool is_file = false;
  std::optional<Word> alias;
};

struct Constant {
  Word name;
  Term value;
  bool learned = false;
};

/// A position axis has neither a kind nor names.
struct Axis {
  Word name;
  std::optional<Term> kind;
  std::vector<Word> names;
  sg::SourceSpan span;
};

struct Pose {
  Word name;
  std::vector<Axis> axes;
  std::optional<Term> step;
};

struct Symbols {
  struct Option {
    Word keyword;  ///< step, root or box.
    Term value;
  };
  std::vector<Word> names;
  std::optional<Word> pose;  ///< Absent where the axes are written in place.
  std::vector<Axis> axes;
  std::vector<Option> options;
};

struct Child {
  Word symbol;
  std::vector<Term> settings;
  std::optional<Term> place;
  std::optional<Term> keep;
  sg::SourceSpan span;
};

struct Rule {
  Word symbol;
  std::optional<Term> condition;
  std::vector<Child> children;
  std::optional<Term> probability;
  sg::SourceSpan span;
};

struct Observation {
  Word symbol;
  Word model;
  std::vector<Term> arguments;
  std::optional<Word> weights;
  sg::SourceSpan span;
};

/// Each list is in source order.
struct File {
  std::vector<Word> titles;
  std::vector<Import> imports;
  std::vector<Constant> constants;
  std::vector<Pose> poses;
  std::vector<Symbols> symbols;
  std::vector<Term> keeps;
  std::vector<Rule> rules;
  std::vector<Observation> observations;
  std::vector<sg::SourceSpan> comments;

  /// Names that a declaration with a syntax error may have declared. To call them unknown would only add noise.
  std::set<std::string, std::less<>> doubtful_names;
  bool incomplete = false;  ///< The text was refused or an import was garbled, so any name may be missing.
};

}  // namespace sgc::syntax
