#include <fmt/format.h>

#include "compiler/sgc/dump/dump.h"
#include "grammar-dsl/parser.h"

namespace sgc {
namespace {

using syntax::Term;

std::string text(const Term& term);

std::string list(std::string_view head, const std::vector<Term>& terms) {
  std::string result = fmt::format("({}", head);
  for (const Term& term : terms) result.append(" ").append(text(term));
  return result + ")";
}

std::string text(const Term& term) {
  switch (term.kind) {
    case Term::Kind::Number:
      return fmt::to_string(term.value);
    case Term::Kind::Degrees:
      return fmt::format("{}deg", term.value);
    case Term::Kind::String:
      return fmt::format("\"{}\"", term.text);
    case Term::Kind::Name:
      return term.text;
    case Term::Kind::Operation:
      return list(spelling(term.op), term.operands);
    case Term::Kind::Tuple:
      return list("tuple", term.operands);
    case Term::Kind::Call:
      return list("call " + term.text, term.operands);
    case Term::Kind::Range:
      return list("range", term.operands);
    case Term::Kind::Labelled:
      return list("label " + term.text, term.operands);
    case Term::Kind::Weighted:
      return list("weighted", term.operands);
  }
  return "";
}

std::string line(int depth, std::string_view head, std::string_view rest = "") {
  return fmt::format("{:{}}{}{}{}\n", "", 2 * depth, head, rest.empty() ? "" : " ", rest);
}

std::string line_if(int depth, std::string_view head, const std::optional<Term>& term) {
  return term ? line(depth, head, text(*term)) : "";
}

std::string words(const std::vector<syntax::Word>& names) {
  std::string result;
  for (const syntax::Word& name : names) result += (result.empty() ? "" : " ") + name.text;
  return result;
}

std::string axes(const std::vector<syntax::Axis>& written) {
  std::string result;
  for (const syntax::Axis& axis : written)
    result += line(1, "axis " + axis.name.text, axis.kind ? text(*axis.kind) : words(axis.names));
  return result;
}

std::string text(const syntax::Rule& rule) {
  std::string result = line(0, "rule", rule.symbol.text) + line_if(1, "when", rule.condition);
  for (const syntax::Child& child : rule.children) {
    result += line(1, "child", child.symbol.text);
    for (const Term& setting : child.settings) result += line(2, "set", text(setting));
    result += line_if(2, "at", child.place) + line_if(2, "keep", child.keep);
  }
  return result + line_if(1, "probability", rule.probability);
}

}  // namespace

std::string dump_syntax(sg::SourceFile source) {
  Report report;
  const syntax::File file = parse_file(report, report.add_file(std::move(source)));
  report.throw_if_errors();

  std::string result;
  for (const syntax::Word& title : file.titles) result += line(0, "grammar", title.text);
  for (const syntax::Import& imported : file.imports)
    result += line(0, "import " + imported.target.text, imported.alias ? "as " + imported.alias->text : "");
  for (const syntax::Constant& constant : file.constants)
    result += line(0, (constant.learned ? "param " : "const ") + constant.name.text, text(constant.value));
  for (const syntax::Pose& pose : file.poses)
    result += line(0, "pose", pose.name.text) + axes(pose.axes) + line_if(1, "step", pose.step);
  for (const syntax::Symbols& symbols : file.symbols) {
    result += line(0, "symbol", words(symbols.names));
    result += symbols.pose ? line(1, "pose", symbols.pose->text) : axes(symbols.axes);
    for (const syntax::Symbols::Option& option : symbols.options)
      result += line(1, option.keyword.text, text(option.value));
  }
  for (const Term& keep : file.keeps) result += line(0, "keep", text(keep));
  for (const syntax::Rule& rule : file.rules) result += text(rule);
  for (const syntax::Observation& observation : file.observations) {
    result += line(0, "observe " + observation.symbol.text, list(observation.model.text, observation.arguments));
    if (observation.weights) result += line(1, "from", observation.weights->text);
  }
  return result;
}

}  // namespace sgc
