#pragma once

#include <algorithm>

#include "runtime/grammar/model.h"

namespace sg {

/// What an expression is evaluated for.
struct Scope {
  const Model* model = nullptr;
  int plane = -1;                ///< None where only constants may be named.
  double full_turn = 360;        ///< What 360deg comes to.
  bool rescales_angles = false;  ///< An angle attribute reads in that unit too, rather than as its index.

  /// NaN if the expression has random parts.
  [[nodiscard]] double value(const Expression& expression) const;
  /// The attribute that an expression is, if it is just that, and of this kind.
  [[nodiscard]] bool is_attribute(const Expression& expression, Attribute::Kind kind) const;
  /// How many values the attribute named by this expression has.
  [[nodiscard]] int value_count(const Expression& attribute) const;
};

/// An operator or function on numbers; one with a single operand ignores `b`.
double apply(Expression::Op op, double a, double b);

/// Whether the value is an angle written in degrees, directly or through a constant.
bool is_in_degrees(const Model& model, const Expression& expression);

/// The first part of an expression, itself included, that passes a test.
template <class Test>
const Expression* find_part(const Expression& expression, const Test& test) {
  if (test(expression)) return &expression;
  for (const Expression& operand : expression.operands)
    if (const Expression* found = find_part(operand, test)) return found;
  return nullptr;
}

inline bool uses_any(const Expression& expression, std::initializer_list<Expression::Op> ops) {
  return find_part(expression, [&](const Expression& part) { return std::ranges::count(ops, part.op) > 0; }) != nullptr;
}

}  // namespace sg
