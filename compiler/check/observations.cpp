#include <fmt/core.h>

#include <set>
#include <utility>

#include "compiler/check/expressions.h"

namespace sgc {
namespace {

sg::Observation::Argument check_argument(Report& report, const ExpressionChecker& checker, const Term& term) {
  const bool labelled = term.kind == Term::Kind::Labelled;
  const Term& value = labelled ? term.operands[0] : term;
  sg::Observation::Argument argument{.name = labelled ? term.text : "", .span = term.span};
  const bool bare_word =
      value.kind == Term::Kind::Name && value.text.find('.') == std::string::npos && !checker.knows(value);
  if (bare_word || value.kind == Term::Kind::String) {
    argument.word = value.text;
    return argument;
  }
  for (const Term& part : components(value)) argument.values.push_back(checker.number(part));
  if (argument.values.empty())
    report.error("not-a-number", value.span, "these brackets are empty", "write a number in them");
  return argument;
}

sg::Observation check_observation(Context& context, const syntax::Observation& written, const sg::Symbol& symbol) {
  sg::Observation observation{
      .model = written.model.text, .weights = written.weights ? written.weights->text : "", .span = written.span};
  const ExpressionChecker checker(context, symbol);
  std::set<std::string_view> seen;
  for (const Term& term : written.arguments) {
    if (term.kind == Term::Kind::Labelled && !seen.insert(term.text).second) {
      context.report.error("repeated", name_span(term), fmt::format("{} is given twice", quote(term.text)),
                           "remove one of them");
    }
    observation.arguments.push_back(check_argument(context.report, checker, term));
  }
  return observation;
}

}  // namespace

void check_observations(Context& context) {
  // For each symbol, the observations that no importer has replaced.
  std::vector<std::vector<sg::Observation>> standing(context.grammar.symbols.size());
  for (const Module& module : context.modules) {
    for (const syntax::Observation& written : module.tree.observations) {
      const auto index = context.names.require(Names::Space::Symbol, written.symbol);
      if (!index || !context.has_pose[*index]) continue;
      std::erase_if(standing[*index], [&](const sg::Observation& old) { return module.reaches[old.span.file]; });
      standing[*index].push_back(check_observation(context, written, context.grammar.symbols[*index]));
    }
  }
  for (std::size_t index = 0; index < standing.size(); ++index) {
    if (standing[index].empty()) continue;
    sg::Symbol& symbol = context.grammar.symbols[index];
    symbol.observation = standing[index][0];
    const sg::SourceSpan first = symbol.observation->span;
    for (const sg::Observation& rival : std::span(standing[index]).subspan(1)) {
      context.report.error("observed-twice", rival.span,
                           fmt::format("{} already has a data model, on {}", quote(symbol.name),
                                       context.report.where(first, rival.span)),
                           rival.span.file == first.file
                               ? "remove one, or observe a child of this symbol with the second model"
                               : "replace both with an `observe` in the file that imports them");
    }
  }
}

}  // namespace sgc
