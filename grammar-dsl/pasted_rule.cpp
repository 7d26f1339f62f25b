#include "grammar-dsl/pasted_rule.h"

#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>
#include <string>
#include <vector>

namespace sgc {
namespace {

using enum Token::Kind;

bool is_one_of(const Token& token, std::initializer_list<std::string_view> texts) {
  return std::ranges::find(texts, token.text) != texts.end();
}

/// A pasted rule seldom has a semicolon: it ends with its line, unless a list is still open there.
std::size_t end_of(Tokens tokens, std::size_t start) {
  int open = 0;
  int arrows = 0;
  std::size_t line = start;
  for (std::size_t at = start;; ++at) {
    const Token& token = tokens[at];
    if (token.kind == End || token.text == ";") return at;
    if (at > start && token.starts_line) {
      if (open <= 0 && tokens[at - 1].text != "," && !is_one_of(token, {"{", ":", "<"})) return at;
      line = at;
    }
    if (is_any_arrow(token) && ++arrows > 1 && line > start) return line;
    if (is_one_of(token, {"{", "("})) ++open;
    if (is_one_of(token, {"}", ")"})) --open;
  }
}

/// The bracket that closes the one at `open`, or the last token.
std::size_t closing(Tokens tokens, std::size_t open) {
  int depth = 0;
  for (std::size_t at = open; at < tokens.size(); ++at) {
    depth += tokens[at].text == "(" ? 1 : tokens[at].text == ")" ? -1 : 0;
    if (depth == 0) return at;
  }
  return tokens.size() - 1;
}

/// A rule without its typesetting, its number in the paper and the poses after its symbols.
struct Stripped {
  std::vector<Token> tokens;
  bool had_poses = false;
};

Stripped strip(Tokens rule) {
  Stripped stripped;
  std::vector<Token>& kept = stripped.tokens;
  for (std::size_t at = 0; at < rule.size(); ++at) {
    const Token& token = rule[at];
    const bool after_symbol = !kept.empty() && kept.back().kind == Name &&
                              (kept.size() == 1 || is_any_arrow(kept.end()[-2]) || kept.end()[-2].text == ",");
    const bool sets_attribute = at + 2 < rule.size() && rule[at + 2].text == "=";
    const bool full_stop = token.text == "." && (at + 1 == rule.size() || rule[at + 1].kind != Name);
    const bool typesetting = is_one_of(token, {"{", "}", "[", "]", "\\", "$", "\\text", "\\mathrm", "\\quad", "\u2205",
                                               "\\emptyset", "\\varnothing", "\\langle", "\\rangle"});
    if (token.text == "(" && after_symbol && !sets_attribute) {
      at = closing(rule, at);
      stripped.had_poses = true;
    } else if (token.text == "(" && !kept.empty()) {
      const std::size_t close = closing(rule, at);
      kept.insert(kept.end(), &token, &rule[close] + 1);
      at = close;
    } else if (!typesetting && !full_stop && (!kept.empty() || token.kind == Name)) {
      kept.push_back(token);
    }
  }
  return stripped;
}

/// Tokens on one line, with a space wherever the source had a gap.
std::string spell(Tokens tokens) {
  std::string text;
  for (const Token& token : tokens) {
    const Token* before = &token == tokens.data() ? nullptr : &token - 1;
    const bool gap = before && before->span.offset + before->span.length < token.span.offset;
    if (gap && token.text != ",") text += ' ';
    text += token.text;
  }
  return text;
}

/// The rule in this language, or nothing if too much of it is foreign.
std::optional<std::string> own_form(Tokens rule) {
  constexpr std::size_t most_tokens = 200;
  const auto arrow = std::ranges::find_if(rule, is_any_arrow);
  if (arrow == rule.begin() || arrow == rule.end() || rule.size() > most_tokens) return std::nullopt;
  const Tokens head(rule.begin(), arrow);
  Tokens body(arrow + 1, rule.end());

  std::size_t colon = 0;
  while (colon < body.size() && body[colon].text != ":")
    colon = body[colon].text == "(" ? closing(body, colon) + 1 : colon + 1;
  std::string probability;
  if (colon < body.size()) {
    probability = " : " + spell(body.subspan(colon + 1));
    body = body.first(colon);
  } else if (!body.empty() && body.back().kind == Number &&
             (body.size() == 1 || (body.end()[-2].kind != Operator && body.end()[-2].text != "keep"))) {
    probability = fmt::format(" : {}", body.back().text);
    body = body.first(body.size() - 1);
  }
  if (!body.empty() && body.front().kind == Less) body = body.subspan(1);
  if (!body.empty() && body.back().kind == Greater) body = body.first(body.size() - 1);

  const auto foreign = [](const Token& token) { return token.kind >= OpenComment || token.kind == Arrow; };
  if (std::ranges::any_of(head, foreign) || std::ranges::any_of(body, foreign)) return std::nullopt;
  // Classical grammars put only spaces between their symbols.
  const bool spaced = std::ranges::all_of(
      body, [](const Token& token) { return token.kind == Name && !is_one_of(token, {"at", "keep"}); });
  std::string children = spaced ? "" : spell(body);
  for (const Token& token : spaced ? body : Tokens()) children.append(children.empty() ? "" : ", ").append(token.text);
  return fmt::format("{} -> <{}>{};", spell(head), children, probability);
}

}  // namespace

bool is_any_arrow(const Token& token) {
  return token.kind == Arrow ||
         is_one_of(token, {"\\rightarrow", "\\longrightarrow", "\\Rightarrow", "\\to", "=>", "-->", "::=", "\u21D2"});
}

std::optional<std::size_t> explain_pasted_rule(Report& report, Tokens tokens, std::size_t start) {
  const std::size_t end = end_of(tokens, start);
  const Tokens rule = tokens.subspan(start, end - start);
  const auto arrow = std::ranges::find_if(rule, is_any_arrow);
  if (arrow == rule.end() || rule.front().text == "#") return std::nullopt;
  const bool bracketed = tokens[start + (arrow - rule.begin()) + 1].kind == Less;
  const bool head_has_pose = rule.size() > 1 && rule[1].text == "(";
  if (arrow->kind == Arrow && bracketed && !head_has_pose) return std::nullopt;

  const Stripped stripped = strip(rule);
  const std::optional<std::string> form = own_form(stripped.tokens);
  std::string fix = form ? fmt::format("write `{}`", *form) : "write each rule in the form `A -> <B, C>;`";
  if (stripped.had_poses) fix += " and give each child's pose from its parent's, as in `C(t = t + 1) at (1, 0)`";
  const std::string message = !bracketed             ? "a rule's children go between `<` and `>`"
                              : arrow->kind != Arrow ? "a rule's arrow is `->`"
                                                     : "a rule does not name its symbol's pose";
  report.error("rule-form", join(rule.front().span, rule.back().span), message, fix);
  return end;
}

}  // namespace sgc
