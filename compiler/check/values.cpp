// The parts of ExpressionChecker for children's attributes: random values, and values that are names.

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "compiler/check/expressions.h"
#include "grammar-dsl/suggest.h"

namespace sgc {
namespace {

using Op = sg::Expression::Op;
using AttributeKind = sg::Attribute::Kind;

/// Counts fit one another and angles; sizes, directions and names each fit only their own kind.
bool can_inherit(AttributeKind from, AttributeKind to) {
  const auto counts = [](AttributeKind kind) {
    return kind == AttributeKind::Integer || kind == AttributeKind::Mirror || kind == AttributeKind::Angle;
  };
  return from == to || (counts(from) && counts(to));
}

std::string_view describe(AttributeKind kind) {
  switch (kind) {
    case AttributeKind::Angle:
      return "an angle";
    case AttributeKind::Scale:
      return "a scale";
    case AttributeKind::Named:
      return "a name";
    case AttributeKind::Direction:
      return "a direction";
    default:
      return "an integer";
  }
}

}  // namespace

sg::Expression ExpressionChecker::value(const Term& term, const sg::Attribute& target) const {
  return target.kind == AttributeKind::Named ? named(term, target, true) : number(term, &target);
}

std::optional<sg::Expression> ExpressionChecker::inherited(const sg::Attribute& target,
                                                           const sg::SourceSpan& child) const {
  const auto index = attribute(target.name);
  if (!index) return std::nullopt;
  context_.budget.spend(1, child);
  const AttributeKind kind = brick_->attributes[*index].kind;
  if (!can_inherit(kind, target.kind)) {
    return fail("attribute-mismatch", child,
                fmt::format("this child cannot inherit {}, which is {} in it but {} in its parent", quote(target.name),
                            describe(target.kind), describe(kind)),
                fmt::format("set it, as in `({} = any)`", target.name));
  }
  if (kind == AttributeKind::Named) return named_attribute(*index, target, child);
  return sg::Expression{.op = Op::Attribute, .index = *index, .span = child};
}

sg::Expression ExpressionChecker::misplaced_random(const Term& term) const {
  return fail("misplaced-random", name_span(term),
              fmt::format("`{}` cannot be used here, where one number is needed", term.text),
              "chance belongs in a child's value, `B(k = normal(0, 1))`, or its whole place, `at normal((0, 0), 1)`");
}

sg::Expression ExpressionChecker::choice(const Term& term, const sg::Attribute& target) const {
  sg::Expression result{.op = Op::Choice, .span = term.span};
  if (!require_alternatives(context_.report, term, "choice(-1: 0.25, 0: 0.5, 1: 0.25)")) return result;
  for (const Term& alternative : term.operands) {
    result.operands.push_back(value(alternative.operands[0], target));
    result.operands.push_back(number(alternative.operands[1]));
  }
  return result;
}

sg::Expression ExpressionChecker::random(const Term& term, const sg::Attribute* target) const {
  if (!target) return misplaced_random(term);
  if (term.text == "choice") return choice(term, *target);
  Report& report = context_.report;
  sg::Expression result{.span = term.span};
  const auto add = [&](const Term& operand, const sg::Attribute* sets) {
    result.operands.push_back(number(operand, sets));
  };
  if (term.text == "uniform") {
    result.op = Op::Uniform;
    const auto arguments = match_arguments(report, term, {"range"}, "uniform(-2..2)");
    if (!arguments || !require_range(report, *arguments->front(), "uniform(-2..2)")) return result;
    for (const Term& end : unwrap(*arguments->front()).operands) add(end, target);
  } else if (term.text == "clamp") {
    result.op = Op::Clamp;
    const auto arguments = match_arguments(report, term, {"value"}, "clamp(k + 1)");
    if (arguments) add(*arguments->front(), target);
  } else {
    result.op = term.text == "normal" ? Op::Normal : Op::Near;
    const auto arguments = result.op == Op::Normal
                               ? match_arguments(report, term, {"mean", "sigma"}, "normal(0, 0.5)")
                               : match_arguments(report, term, {"direction", "angle"}, "near(d, 30deg)");
    if (!arguments) return result;
    add(*arguments->front(), target);
    add(*arguments->back(), nullptr);
  }
  if (result.op == Op::Near && target->kind != AttributeKind::Direction && target->kind != AttributeKind::Angle) {
    return fail(
        "attribute-mismatch", name_span(term),
        fmt::format("`near` gives a direction or an angle, but {} is {}", quote(target->name), describe(target->kind)),
        "use `uniform` or `normal`");
  }
  return result;
}

std::optional<int> ExpressionChecker::attribute_with_names(const Term& term) const {
  const Term& inner = unwrap(term);
  const auto index = inner.kind == Term::Kind::Name ? attribute(inner.text) : std::nullopt;
  return index && brick_->attributes[*index].kind == AttributeKind::Named ? index : std::nullopt;
}

std::vector<std::string> ExpressionChecker::names_of(const sg::Attribute& set) const {
  std::vector<std::string> names;
  names.reserve(set.names.size());
  for (const int index : set.names) names.push_back(context_.grammar.names[index]);
  return names;
}

sg::Expression ExpressionChecker::named_attribute(int index, const sg::Attribute& set,
                                                  const sg::SourceSpan& span) const {
  const sg::Attribute& own = brick_->attributes[index];
  if (own.names.front() != set.names.front()) {
    context_.budget.spend(own.names.size() + set.names.size(), span);
    const std::set<int> allowed(set.names.begin(), set.names.end());
    if (std::ranges::none_of(own.names, [&](int name) { return allowed.contains(name); })) {
      return fail("attribute-mismatch", span,
                  fmt::format("the {} of {} is {}, so it is never {}", quote(own.name), quote(brick_->name),
                              list_of(names_of(own)), list_of(names_of(set))),
                  "write one of those names, with `when` if it depends on the parent");
    }
  }
  return {.op = Op::Attribute, .index = index, .span = span};
}

sg::Expression ExpressionChecker::named(const Term& term, const sg::Attribute& set, bool may_be_random) const {
  const Term& inner = unwrap(term);
  context_.budget.spend(1, inner.span);
  const bool is_name = inner.kind == Term::Kind::Name;
  if (const auto index = attribute_with_names(inner)) return named_attribute(*index, set, inner.span);
  if (const auto known = context_.value_names.find(inner.text); is_name && known != context_.value_names.end()) {
    if (std::ranges::find(set.names, known->second) != set.names.end()) {
      return {.op = Op::Name, .index = known->second, .span = inner.span};
    }
  }
  if (is_name && inner.text == "any") {
    return may_be_random ? sg::Expression{.op = Op::Any, .span = inner.span} : misplaced_random(inner);
  }
  if (inner.kind == Term::Kind::Call && inner.text == "choice") {
    return may_be_random ? choice(inner, set) : misplaced_random(inner);
  }
  const std::vector<std::string> names = names_of(set);
  const std::string fix = "use " + list_of(names);
  return fail("unknown-value", inner.span,
              fmt::format("{} is not one of the names that {} can hold", quote(context_.report.text(inner.span)),
                          quote(set.name)),
              is_name ? did_you_mean(inner.text, names, fix) : fix);
}

}  // namespace sgc
