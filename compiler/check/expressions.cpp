#include "compiler/check/expressions.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numbers>
#include <utility>

#include "grammar-dsl/suggest.h"

namespace sgc {
namespace {

using Op = sg::Expression::Op;
using Kind = Term::Kind;

struct Function {
  std::string_view name;
  Op op;
};

constexpr std::array<Function, 11> functions{{{"abs", Op::Abs},
                                              {"min", Op::Min},
                                              {"max", Op::Max},
                                              {"sqrt", Op::Sqrt},
                                              {"exp", Op::Exp},
                                              {"log", Op::Log},
                                              {"sin", Op::Sin},
                                              {"cos", Op::Cos},
                                              {"floor", Op::Floor},
                                              {"ceil", Op::Ceil},
                                              {"round", Op::Round}}};

constexpr std::array<std::string_view, 5> random_functions{"choice", "uniform", "normal", "clamp", "near"};

bool is_pi(const std::string& name) { return name == "pi" || name == "\u03C0"; }

}  // namespace

std::vector<std::string> attribute_names(const sg::Symbol& symbol) {
  std::vector<std::string> names;
  names.reserve(symbol.attributes.size());
  for (const sg::Attribute& attribute : symbol.attributes) names.push_back(attribute.name);
  return names;
}

std::optional<int> find_attribute(const sg::Symbol& symbol, const std::string& name) {
  const auto found = std::ranges::find(symbol.attributes, name, &sg::Attribute::name);
  return found == symbol.attributes.end() ? std::nullopt : std::optional<int>(found - symbol.attributes.begin());
}

std::optional<int> ExpressionChecker::attribute(const std::string& name) const {
  return brick_ ? find_attribute(*brick_, name) : std::nullopt;
}

bool ExpressionChecker::knows(const Term& name) const {
  return attribute(name.text) || context_.names.find(Names::Space::Constant, {name.text, name.span}) ||
         is_pi(name.text);
}

sg::Expression ExpressionChecker::fail(std::string id, const sg::SourceSpan& span, std::string message,
                                       std::string fix) const {
  context_.report.error(std::move(id), span, std::move(message), std::move(fix));
  return default_number(0, span);
}

sg::Expression ExpressionChecker::number(const Term& term, const sg::Attribute* target) const {
  context_.budget.spend(1, term.span);
  const auto not_a_number = [&](std::string_view what, std::string fix) {
    return fail("not-a-number", term.span, fmt::format("a number is needed here, but this is {}", what),
                std::move(fix));
  };
  switch (term.kind) {
    case Kind::Number:
    case Kind::Degrees:
      return {.op = term.kind == Kind::Number ? Op::Number : Op::Degrees, .value = term.value, .span = term.span};
    case Kind::Name:
      return name(term, target);
    case Kind::Operation:
      return operation(term, target);
    case Kind::Call:
      return call(term, target);
    case Kind::Tuple:
      if (term.operands.size() == 1) return number(term.operands[0], target);
      return not_a_number(fmt::format("a list of {}", term.operands.size()), "write one number; decimals have a point");
    case Kind::String:
      return not_a_number("text", "remove the quotes");
    case Kind::Range:
      return not_a_number(
          "a range", target
                         ? fmt::format("write {}", quote(fmt::format("uniform({})", context_.report.text(term.span))))
                         : "write one number, or a place such as `uniform(-2..2, -1..1)`");
    case Kind::Labelled:
      return not_a_number("a setting", "compare with `==`");
    default:
      return not_a_number("an alternative with its probability", "put the alternatives in `choice(...)`");
  }
}

sg::Expression ExpressionChecker::name(const Term& term, const sg::Attribute* target) const {
  if (const auto index = attribute_with_names(term)) {
    return fail("not-a-number", term.span,
                fmt::format("a number is needed here, but {} holds a name", quote(term.text)),
                fmt::format("compare it, as in `({} == {})`, which is 1 or 0", term.text,
                            context_.grammar.names[brick_->attributes[*index].names[0]]));
  }
  if (const auto index = attribute(term.text)) return {.op = Op::Attribute, .index = *index, .span = term.span};
  const syntax::Word word{term.text, term.span};
  if (const auto index = context_.names.find(Names::Space::Constant, word)) {
    return {.op = Op::Constant, .index = context_.constant_order[*index], .span = term.span};
  }
  if (is_pi(term.text)) return default_number(std::numbers::pi, term.span);
  if (term.text == "any") return target ? sg::Expression{.op = Op::Any, .span = term.span} : misplaced_random(term);
  if (term.text == "x" || term.text == "y" || term.text == "z") {
    return fail("position-in-expression", term.span,
                fmt::format("an expression cannot use the position `{}`: a grammar is the same everywhere", term.text),
                "write a child's place as an offset, such as `at (1, 0)`; pass what varies over the image as evidence");
  }
  if (context_.value_names.contains(term.text)) {
    return fail("not-a-number", term.span,
                fmt::format("a number is needed here, but {} is a value of an attribute with names", quote(term.text)),
                "compare it with that attribute, using `==` or `!=`");
  }
  std::vector<std::string> attributes = brick_ ? attribute_names(*brick_) : std::vector<std::string>();
  std::string fix = "declare it with `const`";
  if (!brick_) fix += "; attributes cannot be used here";
  if (!attributes.empty())
    fix += fmt::format(", or use an attribute of {}: {}", quote(brick_->name), list_of(attributes));
  if (target && target->name == term.text) fix = "names in a child's value are its parent's; write a number, or `any`";
  context_.names.report_unknown(Names::Space::Constant, word, std::move(attributes), fix);
  return default_number(0, term.span);
}

sg::Expression ExpressionChecker::operation(const Term& term, const sg::Attribute* target) const {
  sg::Expression result{.op = term.op, .span = term.span};
  const sg::Attribute* set = nullptr;
  if (term.op == Op::Equal || term.op == Op::NotEqual) {
    auto index = attribute_with_names(term.operands[0]);
    if (!index) index = attribute_with_names(term.operands[1]);
    if (index) set = &brick_->attributes[*index];
  }
  for (const Term& operand : term.operands) {
    result.operands.push_back(set ? named(operand, *set, false) : number(operand, target));
  }
  return result;
}

sg::Expression ExpressionChecker::call(const Term& term, const sg::Attribute* target) const {
  if (std::ranges::find(random_functions, term.text) != random_functions.end()) return random(term, target);
  const auto* function = std::ranges::find(functions, term.text, &Function::name);
  if (function == functions.end()) {
    std::vector<std::string> names;
    for (const Function& known : functions) names.emplace_back(known.name);
    if (target) names.insert(names.end(), random_functions.begin(), random_functions.end());
    return fail("unknown-function", name_span(term), fmt::format("there is no function {}", quote(term.text)),
                knows(term) ? "to multiply, write `*` before the bracket"
                            : did_you_mean(term.text, names, "use " + list_of(names)));
  }
  const bool compares = function->op == Op::Min || function->op == Op::Max;
  if (compares ? term.operands.size() < 2 : term.operands.size() != 1) {
    report_arguments(context_.report, term.span,
                     fmt::format("`{}` takes {}", term.text, compares ? "two or more numbers" : "one number"),
                     fmt::format("{}({})", term.text, compares ? "a, b" : "a"));
  }
  sg::Expression result{.op = function->op, .span = term.span};
  for (const Term& operand : term.operands) result.operands.push_back(number(operand, target));
  return result;
}

}  // namespace sgc
