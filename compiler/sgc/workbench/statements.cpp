#include "compiler/sgc/workbench/statements.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "grammar-dsl/parser.h"
#include "runtime/learning/source_text.h"

namespace sgc {
namespace {

sg::SourceSpan numbered(std::span<const sg::SourceSpan> statements, int number) {
  if (number < 1 || number > std::ssize(statements))
    throw sg::Error(
        fmt::format("there is no statement {}; `list` shows the {} that there are", number, statements.size()));
  return statements[number - 1];
}

std::string edited(const std::string& text, std::vector<sg::Edit> edits) {
  return sg::apply_edits({{"", text}}, std::move(edits))[0].text;
}

/// The statement's whole lines, if it has them to itself.
sg::SourceSpan with_its_lines(std::string_view text, const sg::SourceSpan& span) {
  const std::size_t line = text.substr(0, span.offset).find_last_not_of(" \t") + 1;
  const std::size_t after = std::min(text.find_first_not_of(" \t\r", span.offset + span.length), text.size());
  const bool starts = line == 0 || text[line - 1] == '\n';
  const bool ends = after == text.size() || text[after] == '\n' || text.substr(after).starts_with("//");
  if (!starts || !ends) return span;
  const std::size_t end = std::min(text.find('\n', after), text.size() - 1) + 1;
  return {0, static_cast<int>(line), static_cast<int>(end - line)};
}

}  // namespace

std::vector<sg::SourceSpan> statements_in(std::string_view text) {
  std::vector<sg::SourceSpan> statements;
  std::optional<sg::SourceSpan> first;
  for (const Token& token : lex(text).tokens) {
    if (token.text != ";") {
      first = first.value_or(token.span);
    } else if (first) {
      statements.push_back(join(*first, token.span));
      first.reset();
    }
  }
  return statements;
}

std::string with_statement(const std::string& text, int number, const std::string& replacement) {
  // A comment that ends the replacement must not swallow the rest of the line.
  const sg::SourceSpan span = numbered(statements_in(text), number);
  const bool line_goes_on = text.substr(span.offset + span.length, 1) != "\n";
  return edited(text, {{span, replacement + (line_goes_on && !replacement.ends_with(';') ? "\n" : "")}});
}

std::string without_statements(const std::string& text, std::span<const int> numbers) {
  const std::vector<sg::SourceSpan> statements = statements_in(text);
  std::vector<sg::Edit> edits;
  for (const int number : std::set(numbers.begin(), numbers.end()))
    edits.push_back({with_its_lines(text, numbered(statements, number)), ""});
  return edited(text, std::move(edits));
}

std::vector<WrittenRule> rules_in(const std::string& text) {
  Report report;
  const syntax::File tree = parse_file(report, report.add_file({"", text}));
  const std::vector<sg::SourceSpan> statements = statements_in(text);
  std::vector<WrittenRule> rules;
  for (const syntax::Rule& rule : tree.rules) {
    const auto statement = std::ranges::lower_bound(statements, rule.span.offset, {}, &sg::SourceSpan::offset);
    WrittenRule& written = rules.emplace_back(static_cast<int>(statement - statements.begin()) + 1, rule.symbol.text);
    if (rule.condition) written.condition = report.text(rule.condition->span);
    std::erase(written.condition, ' ');
    written.place =
        rule.probability ? rule.probability->span : sg::SourceSpan{0, rule.span.offset + rule.span.length, 0};
    written.text = text.substr(rule.span.offset, written.place.offset - rule.span.offset);
    written.text.erase(written.text.find_last_not_of(": \t\r\n") + 1);
    if (rule.probability && rule.probability->kind == syntax::Term::Kind::Number)
      written.probability = rule.probability->value;
  }
  return rules;
}

std::string with_probability(const std::string& text, int number, double probability) {
  numbered(statements_in(text), number);
  if (probability < 0 || probability > 1) throw sg::Error("a probability lies between 0 and 1");
  std::vector<WrittenRule> rivals = rules_in(text);
  const auto found = std::ranges::find(rivals, number, &WrittenRule::number);
  if (found == rivals.end()) throw sg::Error(fmt::format("statement {} is not a rule", number));
  const WrittenRule rule = std::move(*found);
  std::erase_if(rivals, [&](const WrittenRule& other) {
    return other.number == number || other.symbol != rule.symbol || other.condition != rule.condition;
  });
  std::vector<sg::Edit> edits{{rule.place, fmt::format("{}{}", rule.place.length == 0 ? " : " : "", probability)}};
  // A rule without a number takes what is left by itself, and an expression is the author's to change.
  if (std::ranges::all_of(rivals, [](const WrittenRule& other) { return other.probability.has_value(); })) {
    double total = 0;
    for (const WrittenRule& other : rivals) total += *other.probability;
    for (const WrittenRule& other : rivals) {
      const double share = total > 0 ? *other.probability / total : 1.0 / static_cast<double>(rivals.size());
      edits.push_back({other.place, fmt::format("{:.5g}", share * (1 - probability))});
    }
  }
  return edited(text, std::move(edits));
}

}  // namespace sgc
