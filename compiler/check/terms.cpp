#include "compiler/check/terms.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "grammar-dsl/suggest.h"

namespace sgc {

const Term& unwrap(const Term& term) {
  return term.kind == Term::Kind::Tuple && term.operands.size() == 1 ? unwrap(term.operands[0]) : term;
}

std::span<const Term> components(const Term& term) {
  const Term& inner = unwrap(term);
  return inner.kind == Term::Kind::Tuple ? std::span(inner.operands) : std::span(&inner, 1);
}

sg::Expression default_number(double value, const sg::SourceSpan& owner) {
  return {.value = value, .span = {owner.file, owner.offset, 0}};
}

sg::SourceSpan name_span(const Term& call) {
  return {call.span.file, call.span.offset, static_cast<int>(call.text.size())};
}

void report_arguments(Report& report, const sg::SourceSpan& span, std::string_view what, std::string_view form) {
  report.error("wrong-arguments", span, std::string(what), fmt::format("follow the form `{}`", form));
}

std::optional<std::vector<const Term*>> match_arguments(Report& report, const Term& call,
                                                        std::initializer_list<std::string_view> parameters,
                                                        std::string_view form, std::size_t optional) {
  const std::vector<std::string> names(parameters.begin(), parameters.end());
  std::vector<const Term*> arguments(names.size());
  for (std::size_t position = 0; position < call.operands.size(); ++position) {
    const Term& argument = call.operands[position];
    const bool labelled = argument.kind == Term::Kind::Labelled;
    const std::size_t slot = labelled ? std::ranges::find(names, argument.text) - names.begin() : position;
    if (labelled && slot == names.size()) {
      report.error("wrong-arguments", name_span(argument),
                   fmt::format("`{}` has no argument {}", call.text, quote(argument.text)),
                   did_you_mean(argument.text, names, fmt::format("follow the form `{}`", form)));
      return std::nullopt;
    }
    if (slot >= names.size() || arguments[slot]) {
      report_arguments(report, argument.span,
                       slot >= names.size() ? fmt::format("`{}` has too many arguments", call.text)
                                            : fmt::format("the `{}` of `{}` is given twice", names[slot], call.text),
                       form);
      return std::nullopt;
    }
    arguments[slot] = labelled ? &argument.operands.front() : &argument;
  }
  for (std::size_t slot = 0; slot + optional < names.size(); ++slot) {
    if (arguments[slot]) continue;
    report_arguments(report, call.span, fmt::format("`{}` lacks its {}", call.text, names[slot]), form);
    return std::nullopt;
  }
  return arguments;
}

bool require_range(Report& report, const Term& term, std::string_view form) {
  if (unwrap(term).kind == Term::Kind::Range) return true;
  report_arguments(report, term.span, fmt::format("{} is not a range", quote(report.text(term.span))), form);
  return false;
}

bool require_alternatives(Report& report, const Term& call, std::string_view form) {
  const auto bare =
      std::ranges::find_if(call.operands, [](const Term& one) { return one.kind != Term::Kind::Weighted; });
  if (call.operands.empty()) {
    report_arguments(report, call.span, "this choice has no alternatives", form);
  } else if (bare != call.operands.end()) {
    report_arguments(report, bare->span, "each alternative of a choice needs its probability", form);
  } else {
    return true;
  }
  return false;
}

}  // namespace sgc
