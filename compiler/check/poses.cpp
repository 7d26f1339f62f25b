#include "compiler/check/poses.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "compiler/check/expressions.h"
#include "grammar-dsl/suggest.h"

namespace sgc {
namespace {

using Kind = sg::Attribute::Kind;

constexpr std::array<std::string_view, 3> position_names{"x", "y", "z"};
constexpr std::string_view kinds =
    "write `angle(8)`, `scale(48..128, per_octave = 4)`, `-2..2`, `{hat, cap}`, `mirror` or `direction(26)`";

void add_names(Context& context, const syntax::Axis& axis, sg::Attribute& attribute) {
  std::set<int> seen;
  for (const syntax::Word& name : axis.names) {
    const auto [entry, is_new] =
        context.value_names.try_emplace(name.text, static_cast<int>(context.value_names.size()));
    if (is_new) context.grammar.names.push_back(name.text);
    if (seen.insert(entry->second).second) {
      attribute.names.push_back(entry->second);
    } else {
      context.report.error("repeated", name.span, fmt::format("{} is listed twice", quote(name.text)),
                           "remove one of them");
    }
  }
}

std::optional<sg::Attribute> check_attribute(Context& context, const syntax::Axis& axis) {
  sg::Attribute attribute{.name = axis.name.text, .span = axis.span};
  if (!axis.kind) {
    attribute.kind = Kind::Named;
    add_names(context, axis, attribute);
    return attribute;
  }
  Report& report = context.report;
  const Term& kind = unwrap(*axis.kind);
  const auto add = [&](const Term& term) { attribute.arguments.push_back(ExpressionChecker(context).number(term)); };
  const bool is_word = kind.kind == Term::Kind::Call || kind.kind == Term::Kind::Name;
  if (kind.kind == Term::Kind::Range) {
    for (const Term& end : kind.operands) add(end);
  } else if (is_word && kind.text == "mirror") {
    attribute.kind = Kind::Mirror;
    if (!match_arguments(report, kind, {}, "side: mirror")) return std::nullopt;
  } else if (is_word && (kind.text == "angle" || kind.text == "direction")) {
    attribute.kind = kind.text == "angle" ? Kind::Angle : Kind::Direction;
    const auto arguments =
        match_arguments(report, kind, {"count"}, kind.text == "angle" ? "angle(8)" : "direction(26)");
    if (!arguments) return std::nullopt;
    add(*arguments->front());
  } else if (is_word && kind.text == "scale") {
    attribute.kind = Kind::Scale;
    constexpr std::string_view form = "scale(48..128, per_octave = 4)";
    const auto arguments = match_arguments(report, kind, {"sizes", "per_octave"}, form, 1);
    if (!arguments || !require_range(report, *arguments->front(), form)) return std::nullopt;
    for (const Term& end : unwrap(*arguments->front()).operands) add(end);
    arguments->back() ? add(*arguments->back()) : attribute.arguments.push_back(default_number(1, kind.span));
  } else {
    const sg::SourceSpan span = is_word ? name_span(kind) : kind.span;
    report.error("unknown-kind", span, fmt::format("{} is not a kind of attribute", quote(report.text(span))),
                 did_you_mean(kind.text, {"angle", "scale", "mirror", "direction"}, std::string(kinds)));
    return std::nullopt;
  }
  return attribute;
}

/// Reports an axis without a kind that is not the next position axis.
bool check_position(Report& report, const syntax::Word& name, std::size_t place) {
  if (place < position_names.size() && name.text == position_names[place]) return true;
  if (std::ranges::find(position_names, name.text) != position_names.end()) {
    report.error("position-order", name.span, fmt::format("the position axis `{}` is out of place", name.text),
                 "start a pose with `x`, `x, y` or `x, y, z`, and put the attributes after them");
  } else {
    report.error("unknown-kind", name.span,
                 fmt::format("{} is not `x`, `y` or `z`, so it needs a kind", quote(name.text)),
                 did_you_mean(name.text, {"x", "y", "z"}, fmt::format("after `{}:`, {}", name.text, kinds)));
  }
  return false;
}

}  // namespace

std::optional<sg::Symbol> check_axes(Context& context, std::span<const syntax::Axis> axes) {
  if (std::ssize(axes) > max_axes) {
    context.report.error("too-many-attributes", axes[max_axes].span,
                         fmt::format("a pose may have at most {} position axes and attributes", max_axes),
                         "each attribute multiplies the bricks, so move some to a child or a parent");
    return std::nullopt;
  }
  sg::Symbol pose;
  bool sound = true;
  std::set<std::string_view> seen;
  for (const syntax::Axis& axis : axes) {
    if (!seen.insert(axis.name.text).second) {
      context.report.error("repeated", axis.name.span, fmt::format("this pose already has {}", quote(axis.name.text)),
                           "rename or remove one of them");
      sound = false;
    } else if (!axis.kind && axis.names.empty()) {
      sound &= check_position(context.report, axis.name, pose.attributes.empty() ? pose.axes++ : position_names.size());
    } else if (auto attribute = check_attribute(context, axis)) {
      pose.attributes.push_back(std::move(*attribute));
    } else {
      sound = false;
    }
  }
  return sound ? std::optional(std::move(pose)) : std::nullopt;
}

}  // namespace sgc
