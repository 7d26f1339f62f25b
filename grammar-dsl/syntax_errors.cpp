#include "grammar-dsl/syntax_errors.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "grammar-dsl/pasted_rule.h"
#include "grammar-dsl/suggest.h"
#include "grammar-dsl/text.h"

namespace sgc {
namespace {

using enum Token::Kind;

struct Form {
  std::string_view keyword;
  std::string_view example;
};

constexpr std::array<Form, 8> forms{{
    {"grammar", "grammar faces;"},
    {"import", "import std.curves;` or `import \"parts.sg\" as p;"},
    {"const", "const gap = 2 * 3;"},
    {"param", "param eye = 0.23;"},
    {"pose", "pose Oriented = (x, y, t: angle(8)) step 2;"},
    {"symbol", "symbol A, B: (x, y) root 1e-4;"},
    {"keep", "keep 0.99;"},
    {"observe", "observe A ~ logit(channel = 0);` or `observe A ~ MODEL(...) from \"a.weights\";"},
}};

const Form* form_of(const Token& token) {
  const auto* form = std::ranges::find(forms, token.text, &Form::keyword);
  return form == forms.end() ? nullptr : form;
}

bool starts_rule(Tokens tokens, std::size_t at) {
  while (tokens[at].kind == Name && tokens[at + 1].text == ".") at += 2;
  return tokens[at].kind == Name && (is_any_arrow(tokens[at + 1]) || tokens[at + 1].text == "when");
}

bool starts_statement(Tokens tokens, std::size_t at) {
  if (tokens[at].kind == End) return true;
  return tokens[at].starts_line && tokens[at - 1].text != "." && (form_of(tokens[at]) || starts_rule(tokens, at));
}

/// The semicolon that ends a broken statement, or the start of the next statement if that comes first.
std::size_t end_of(Tokens tokens, const Mistake& mistake) {
  std::size_t end = std::max(mistake.at, mistake.start + 1);
  // A line that starts with `keep` is more often the rest of a child than a declaration.
  while (tokens[end].text != ";" && (!starts_statement(tokens, end) || tokens[end].text == "keep")) ++end;
  return end;
}

sg::SourceSpan after(const Token& token) { return {token.span.file, token.span.offset + token.span.length, 0}; }

bool touch(const Token& left, const Token& right) { return after(left).offset == right.span.offset; }

std::string fix_for_foreign(std::string_view text) {
  if (text == "#") return "a comment starts with `//`";
  if (text == "**") return "a power is written with `^`";
  if (text == "..." || text == "\u2026") return "a range has two points, as in `1..4`";
  if (text == "&") return "write `and`";
  if (text == "|") return "write `or` in a condition; give each alternative of a symbol a rule of its own";
  if (text == "[" || text == "]") return "use round brackets";
  if (text == "'" || text == "\u201C" || text == "\u201D") return "put a file name in straight double quotes";
  return "remove it";
}

/// Reports a token that no statement could hold.
bool explain_token(Report& report, const Token& token) {
  const sg::SourceSpan head{token.span.file, token.span.offset, 1};
  if (token.kind == OpenComment) {
    report.error("unclosed-comment", head, "this comment never ends", "close it with `*/`");
  } else if (token.kind == OpenString) {
    report.error("unclosed-string", head, "this quote is not closed on its line", "add `\"` after the file name");
  } else if (token.kind == Foreign) {
    const auto character = static_cast<unsigned>(decode(token.text).characters[0]);
    const std::string code = character > 0x20 && character < 0x7F ? "" : fmt::format(" (U+{:04X})", character);
    report.error("unexpected-character", token.span,
                 fmt::format("{}{} has no meaning in a grammar", quote(token.text), code), fix_for_foreign(token.text));
  } else {
    return false;
  }
  return true;
}

/// Reports a comparison that took, or ran into, the `>` of a rule.
bool explain_comparison(Report& report, Tokens statement, std::size_t at) {
  const auto is = [](Token::Kind kind) { return [kind](const Token& token) { return token.kind == kind; }; };
  if (at == statement.size() || std::ranges::none_of(statement.first(at), is(Arrow)) ||
      std::ranges::none_of(statement.subspan(at + 1), is(Greater))) {
    return false;
  }
  const Token& sign = statement[at - 1].kind == Greater ? statement[at - 1] : statement[at];
  const bool compares = sign.kind == Comparison || sign.kind == Greater || sign.kind == Less;
  const Token& left = *(&sign - 1);
  const bool has_sides = (left.kind == Name || left.kind == Number || left.text == ")") && statement[at].text != ",";
  if (!compares || !has_sides) return false;
  report.error("comparison-needs-brackets", sign.span, "a comparison inside `<...>` needs brackets",
               "write it as in `keep (t == 0)`");
  return true;
}

/// Advice for the slips that two neighbouring tokens give away.
std::string fix_for_slip(const Token& before, const Token& token, const Token& next) {
  const bool compared = token.kind == Less || token.kind == Greater || token.kind == Comparison;
  if (before.kind == Number && token.text == ".") return "a number never ends in a point: remove it, or add a digit";
  if (before.kind == Number && token.text == "deg") return fmt::format("write `{}deg`, with no space", before.text);
  if (before.kind == Number && token.kind == Name && touch(before, token)) {
    return fmt::format("to multiply, write {}; a name cannot start with a digit",
                       quote(fmt::format("{} * {}", before.text, token.text)));
  }
  if (before.kind == Number && token.text == "," && next.kind == Number && touch(before, token) && touch(token, next)) {
    return fmt::format("write a decimal with a point: {}", quote(fmt::format("{}.{}", before.text, next.text)));
  }
  if (before.kind == Greater && token.kind == Number) return "put `:` before the rule's probability";
  if (before.text == "%") return "write a probability as a number from 0 to 1";
  if (before.text == "," && (token.text == ")" || token.text == "}" || token.kind == Greater))
    return "remove the comma";
  if (token.text == "not") return "`not` is a reserved word; as an operator here, it needs brackets";
  if (compared && (before.kind == Name || before.kind == Number) && (next.kind == Name || next.kind == Number)) {
    return "join two comparisons with `and`, as in `0 < k and k < 3`";
  }
  if (token.kind != Name) return "";
  return did_you_mean(token.text, {"root", "step", "box", "keep", "when", "from", "and"});
}

std::string fix_for_brackets(Tokens statement) {
  const auto open = std::ranges::count(statement, "(", &Token::text) - std::ranges::count(statement, ")", &Token::text);
  return open == 0 ? "" : open > 0 ? "a `(` is never closed: add its `)`" : "a `)` has no `(`: remove it, or add one";
}

void explain_start(Report& report, const Token& first) {
  std::vector<std::string> keywords;
  for (const Form& form : forms) keywords.emplace_back(form.keyword);
  report.error("unknown-declaration", first.span,
               fmt::format("{} does not start a declaration or a rule", quote(first.text)),
               did_you_mean(first.text, keywords,
                            fmt::format("start with {}, or write a rule such as `A -> <B, C>;`", list_of(keywords))));
}

void explain(Report& report, Tokens tokens, const Mistake& mistake, std::size_t end) {
  const Token& first = tokens[mistake.start];
  const Form* form = starts_rule(tokens, mistake.start) ? nullptr : form_of(first);
  // After a keyword, it is the next token that fits no kind of statement.
  const std::size_t at = form && mistake.wanted.empty() ? mistake.start + 1 : mistake.at;
  const Token& token = tokens[at];
  const Tokens statement = tokens.subspan(mistake.start, end - mistake.start);
  if (explain_token(report, token)) return;
  const bool has_children =
      std::ranges::any_of(statement, [](const Token& part) { return part.kind == Arrow || part.kind == Less; });
  if (!form && (at == mistake.start || (at == mistake.start + 1 && !has_children))) return explain_start(report, first);
  if (explain_comparison(report, statement, at - mistake.start)) return;

  const Token& before = tokens[at - 1];
  const bool ran_out = at == end && token.text != ";";
  std::string fix = ran_out ? "" : fix_for_slip(before, token, tokens[at + 1]);
  if (token.text == "=" && mistake.wanted == "`->`") fix = "compare with `==`";
  if (token.kind == Less && at == mistake.start + 1 && !form) fix = "put `->` before the children";
  if (fix.empty()) fix = fix_for_brackets(statement);
  if (fix.empty()) {
    fix = form ? fmt::format("follow the form `{}`", form->example)
               : "follow the form `A -> <B, C>;` or, with every option, `A when t == 0 -> <B(t = 1) at (1, 0) keep "
                 "0.9> : 0.5;`";
  }
  const std::string found = ran_out ? "the statement ends" : "found " + quote(token.text);
  report.error("syntax", ran_out ? after(before) : token.span,
               mistake.wanted.empty()
                   ? fmt::format("{} needs more after it, but {}", quote(before.text), found)
                   : fmt::format("expected {} after {}, but {}", mistake.wanted, quote(before.text), found),
               fix);
}

}  // namespace

bool accept_end(Report& report, Tokens tokens, std::size_t end) {
  if (tokens[end].text == ";") return true;
  if (!starts_statement(tokens, end)) return false;
  report.error("missing-semicolon", after(tokens[end - 1]), "this statement does not end in a semicolon", "add `;`");
  return true;
}

std::size_t recover(Report& report, Tokens tokens, const Mistake& mistake, syntax::File& tree) {
  if (!form_of(tokens[mistake.start]) || starts_rule(tokens, mistake.start)) {
    if (const auto end = explain_pasted_rule(report, tokens, mistake.start)) return *end;
  }
  const std::size_t end = end_of(tokens, mistake);
  explain(report, tokens, mistake, end);
  if (starts_rule(tokens, mistake.start)) return end;
  for (const Token& token : tokens.subspan(mistake.start, end - mistake.start)) {
    if (token.kind == Name) tree.doubtful_names.emplace(token.text);
    if (token.text == "import" || token.kind == OpenComment) tree.incomplete = true;
  }
  return end;
}

}  // namespace sgc
