#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "compiler/check/expressions.h"
#include "grammar-dsl/suggest.h"

namespace sgc {
namespace {

void collect_uses(sg::Expression& expression, std::vector<sg::Expression*>& uses) {
  if (expression.op == sg::Expression::Op::Constant) uses.push_back(&expression);
  for (sg::Expression& operand : expression.operands) collect_uses(operand, uses);
}

sg::Constant check_constant(Context& context, const syntax::Constant& constant) {
  const Term& value = unwrap(constant.value);
  if (constant.learned && value.kind != Term::Kind::Number && value.kind != Term::Kind::Degrees) {
    context.report.error("param-not-a-number", value.span,
                         "a `param` starts from a plain number, which learning then replaces",
                         "write the number, or make this a `const`, which may use params");
  }
  return {context.names.full_name(constant.name), ExpressionChecker(context).number(value), constant.learned,
          constant.name.span};
}

/// A constant whose uses of others are being followed.
struct Visit {
  int constant = 0;
  std::size_t next_use = 0;
};

void report_cycle(Report& report, const std::vector<sg::Constant>& constants, const std::vector<Visit>& path,
                  const sg::Expression& use) {
  std::vector<std::string> through;
  for (auto visit = std::ranges::find(path, use.index, &Visit::constant) + 1; visit != path.end(); ++visit) {
    through.push_back(constants[visit->constant].name);
  }
  report.error("constant-cycle", use.span,
               fmt::format("{} is defined by itself{}{}", quote(constants[use.index].name),
                           through.empty() ? "" : ", through ", list_of(through, "and")),
               "write a number here");
}

}  // namespace

/// Orders the constants depth first, without recursion, since a chain of them may be as long as the file.
void check_constants(Context& context) {
  std::size_t count = 0;
  for (const Module& module : context.modules) count += module.tree.constants.size();
  context.constant_order.resize(count);
  std::iota(context.constant_order.begin(), context.constant_order.end(), 0);
  std::vector<sg::Constant> constants;
  for (const Module& module : context.modules) {
    for (const syntax::Constant& constant : module.tree.constants)
      constants.push_back(check_constant(context, constant));
  }
  std::vector<std::vector<sg::Expression*>> uses(count);
  for (std::size_t i = 0; i < count; ++i) collect_uses(constants[i].value, uses[i]);

  enum class State { Waiting, Open, Placed };
  std::vector<State> states(count, State::Waiting);
  std::vector<Visit> path;
  const auto open = [&](int constant) {
    if (states[constant] != State::Waiting) return;
    states[constant] = State::Open;
    path.push_back({constant});
  };
  int placed = 0;
  for (int first = 0; first < std::ssize(constants); ++first) {
    for (open(first); !path.empty();) {
      const int constant = path.back().constant;
      if (path.back().next_use == uses[constant].size()) {
        states[constant] = State::Placed;
        context.constant_order[constant] = placed++;
        path.pop_back();
        continue;
      }
      const sg::Expression& use = *uses[constant][path.back().next_use++];
      if (states[use.index] == State::Open) report_cycle(context.report, constants, path, use);
      open(use.index);
    }
  }

  context.grammar.constants.resize(count);
  for (std::size_t i = 0; i < count; ++i) {
    for (sg::Expression* use : uses[i]) use->index = context.constant_order[use->index];
    context.grammar.constants[context.constant_order[i]] = std::move(constants[i]);
  }
}

}  // namespace sgc
