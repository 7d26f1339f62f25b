#include <fmt/core.h>

#include <set>
#include <utility>

#include "compiler/check/expressions.h"
#include "compiler/check/poses.h"

namespace sgc {
namespace {

using Pose = std::optional<sg::Symbol>;

std::size_t size_of(std::span<const sg::Expression> expressions) {
  std::size_t size = expressions.size();
  for (const sg::Expression& expression : expressions) size += size_of(expression.operands);
  return size;
}

std::size_t size_of(const sg::Symbol& symbol) {
  std::size_t size = size_of({&symbol.step, 1}) + size_of({&symbol.root, 1}) + size_of(symbol.box);
  for (const sg::Attribute& attribute : symbol.attributes)
    size += 1 + size_of(attribute.arguments) + attribute.names.size();
  return size;
}

Pose check_pose(Context& context, const syntax::Word& name, std::span<const syntax::Axis> axes,
                const std::optional<Term>& step) {
  Pose pose = check_axes(context, axes);
  if (!pose) return pose;
  pose->name = name.text;
  pose->step = step ? ExpressionChecker(context, *pose).number(*step) : default_number(1, name.span);
  return pose;
}

void check_options(Context& context, const syntax::Symbols& group, sg::Symbol& symbol) {
  const ExpressionChecker checker(context, symbol);
  std::set<std::string_view> seen;
  for (const auto& [keyword, value] : group.options) {
    if (!seen.insert(keyword.text).second) {
      context.report.error("repeated", keyword.span, fmt::format("this symbol already has a `{}`", keyword.text),
                           "remove one of them");
    } else if (keyword.text != "box") {
      (keyword.text == "step" ? symbol.step : symbol.root) = checker.number(value);
    } else if (components(value).size() == 2) {
      for (const Term& side : components(value)) symbol.box.push_back(checker.number(side));
    } else {
      report_arguments(context.report, value.span, "a box has a width and a height", "box (0.4 * s, s)");
    }
  }
}

void add_symbols(Context& context, const syntax::Symbols& group, Pose pose) {
  if (pose) {
    pose->name = group.names[0].text;
    pose->root = default_number(0, group.names[0].span);
    check_options(context, group, *pose);
  }
  for (const syntax::Word& name : group.names) {
    sg::Symbol& symbol = context.grammar.symbols.emplace_back(pose.value_or(sg::Symbol()));
    context.budget.spend(size_of(symbol), name.span);
    symbol.name = context.names.full_name(name);
    symbol.span = name.span;
    context.has_pose.push_back(pose.has_value());
  }
}

}  // namespace

void check_symbols(Context& context) {
  std::vector<Pose> poses;
  for (const Module& module : context.modules) {
    for (const syntax::Pose& pose : module.tree.poses)
      poses.push_back(check_pose(context, pose.name, pose.axes, pose.step));
    for (const syntax::Symbols& group : module.tree.symbols) {
      if (!group.pose) {
        add_symbols(context, group, check_pose(context, group.names[0], group.axes, std::nullopt));
        continue;
      }
      const auto index = context.names.require(Names::Space::Pose, *group.pose);
      add_symbols(context, group, index ? poses[*index] : std::nullopt);
    }
  }
}

}  // namespace sgc
