#pragma once

#include <vector>

#include "runtime/grammar/problem.h"

namespace sg {

/// An expression with its names looked up. The runtime evaluates it, so a new number needs no new code.
struct Expression {
  enum class Op {
    Number,     ///< `value`, written in the source at `span`; an empty span marks a default.
    Degrees,    ///< `value` degrees, as in 30deg.
    Constant,   ///< Grammar::constants[index].
    Attribute,  ///< Attribute `index` of the brick (of the parent, in a child).
    Name,       ///< A value of a named attribute: Grammar::names[index].
    Negate,
    Not,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Equal,
    NotEqual,
    And,
    Or,
    Abs,
    Min,
    Max,
    Sqrt,
    Exp,
    Log,
    Sin,
    Cos,
    Floor,
    Ceil,
    Round,
    // The rest appear only in the value of a child's attribute.
    Choice,   ///< Operands: value, probability, value, probability...
    Uniform,  ///< Operands: low, high.
    Normal,   ///< Operands: mean, sigma.
    Clamp,    ///< Operand: a value.
    Any,
    Near,  ///< Operands: a direction, an angle.
  };
  Op op = Op::Number;
  double value = 0;
  int index = 0;
  std::vector<Expression> operands;
  SourceSpan span;
};

}  // namespace sg
