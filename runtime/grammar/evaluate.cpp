#include "runtime/grammar/evaluate.h"

#include <cmath>
#include <limits>
#include <numbers>

#include "runtime/grammar/grid.h"
#include "runtime/grammar/pose.h"

namespace sg {
namespace {

using Op = Expression::Op;

/// Sizes and fractions come from rounded arithmetic, so `s / 3 == 16` must not hang on the last bit.
bool same(double a, double b) { return a == b || std::abs(a - b) <= 1e-12 * std::min(std::abs(a), std::abs(b)); }

bool is_comparison(Op op) { return op >= Op::Less && op <= Op::NotEqual; }

bool holds(Op op, double a, double b) {
  switch (op) {
    case Op::Less:
      return a < b && !same(a, b);
    case Op::LessEqual:
      return a < b || same(a, b);
    case Op::Greater:
      return a > b && !same(a, b);
    case Op::GreaterEqual:
      return a > b || same(a, b);
    case Op::Equal:
      return same(a, b);
    case Op::NotEqual:
      return !same(a, b);
    case Op::And:
      return a != 0 && b != 0;
    case Op::Or:
      return a != 0 || b != 0;
    default:
      return a == 0;
  }
}

/// Sines take radians, and `t == 90deg` compares in the steps of t.
Scope scope_of_operands(const Scope& scope, const Expression& expression) {
  if (expression.op == Op::Sin || expression.op == Op::Cos) return {scope.model, scope.plane, 2 * std::numbers::pi};
  if (!is_comparison(expression.op)) return scope;
  const Expression* angle =
      find_part(expression, [&](const Expression& part) { return scope.is_attribute(part, Attribute::Kind::Angle); });
  return {scope.model, scope.plane, angle != nullptr ? scope.value_count(*angle) : 360.0};
}

}  // namespace

double apply(Op op, double a, double b) {
  if (is_comparison(op) || op == Op::And || op == Op::Or || op == Op::Not) return holds(op, a, b) ? 1 : 0;
  switch (op) {
    case Op::Negate:
      return -a;
    case Op::Add:
      return a + b;
    case Op::Subtract:
      return a - b;
    case Op::Multiply:
      return a * b;
    case Op::Divide:
      return a / b;
    case Op::Remainder:
      return a - (b * std::floor(a / b));
    case Op::Power:
      return std::pow(a, b);
    case Op::Abs:
      return std::abs(a);
    case Op::Min:
      return std::isnan(b) ? b : std::min(a, b);
    case Op::Max:
      return std::isnan(b) ? b : std::max(a, b);
    case Op::Sqrt:
      return std::sqrt(a);
    case Op::Exp:
      return std::exp(a);
    case Op::Log:
      return std::log(a);
    case Op::Sin:
      return std::sin(a);
    case Op::Cos:
      return std::cos(a);
    case Op::Floor:
      return same(a, std::round(a)) ? std::round(a) : std::floor(a);
    case Op::Ceil:
      return same(a, std::round(a)) ? std::round(a) : std::ceil(a);
    case Op::Round:
      return round_to_grid(a);
    default:
      return std::numeric_limits<double>::quiet_NaN();
  }
}

bool Scope::is_attribute(const Expression& expression, Attribute::Kind kind) const {
  return expression.op == Op::Attribute &&
         model->grammar->symbols[model->planes[plane].symbol].attributes[expression.index].kind == kind;
}

int Scope::value_count(const Expression& attribute) const {
  return static_cast<int>(model->symbols[model->planes[plane].symbol].values[attribute.index].size());
}

double Scope::value(const Expression& expression) const {
  const auto from_degrees = [&](double degrees) { return full_turn == 360 ? degrees : degrees * full_turn / 360; };
  switch (expression.op) {
    case Op::Number:
      return expression.value;
    case Op::Degrees:
      return from_degrees(expression.value);
    case Op::Name:
      return expression.index;
    case Op::Constant: {
      const double constant = model->constants[expression.index];
      return model->in_degrees[expression.index] ? from_degrees(constant) : constant;
    }
    case Op::Attribute: {
      const double read = attribute_value(*model, plane, expression.index);
      const bool rescaled = rescales_angles && is_attribute(expression, Attribute::Kind::Angle);
      return rescaled ? read * full_turn / value_count(expression) : read;
    }
    case Op::Any:
      return std::numeric_limits<double>::quiet_NaN();
    default:
      break;
  }
  const Scope inner = scope_of_operands(*this, expression);
  double result = inner.value(expression.operands[0]);
  if (expression.operands.size() == 1) return apply(expression.op, result, result);
  for (std::size_t i = 1; i < expression.operands.size(); i++)
    result = apply(expression.op, result, inner.value(expression.operands[i]));
  return result;
}

bool is_in_degrees(const Model& model, const Expression& expression) {
  const auto angular = [&](const Expression& operand) { return is_in_degrees(model, operand); };
  switch (expression.op) {
    case Op::Degrees:
      return true;
    case Op::Constant:
      return model.in_degrees[expression.index];
    case Op::Divide:
      return angular(expression.operands[0]) && !angular(expression.operands[1]);
    case Op::Sin:
    case Op::Cos:
      return false;
    default:
      return !is_comparison(expression.op) && std::ranges::any_of(expression.operands, angular);
  }
}

double evaluate(const Model& model, int plane, const Expression& expression) {
  return Scope{&model, plane}.value(expression);
}

}  // namespace sg
