#include "grammar-dsl/limits.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "grammar-dsl/text.h"

namespace sgc {
namespace {

/// One level of brackets.
struct Level {
  int outer = 0;    ///< Operators before this level's bracket, in the expressions round it.
  int own = 0;      ///< Operators in the current element.
  int inner = 0;    ///< The longest chain inside the current element's brackets.
  int longest = 0;  ///< The longest chain of the elements before it.

  [[nodiscard]] int chain() const { return std::max(longest, own + inner); }
};

bool is_operator(const Token& token) {
  using enum Token::Kind;
  return token.kind == Operator || token.kind == Comparison || token.kind == Less || token.kind == Greater ||
         token.text == "and" || token.text == "or";
}

}  // namespace

bool check_text(Report& report, int file) {
  const std::string& text = report.file(file).text;
  if (std::ssize(text) > max_source_bytes) {
    report.error("source-too-large", {file}, fmt::format("this file is larger than {} MiB", max_source_bytes >> 20),
                 "check that it is a grammar; if it is, split it into files and `import` them");
    return false;
  }
  const std::size_t valid = std::min(decode(text).bytes, text.find('\0'));
  if (valid == text.size()) return true;
  const bool wide = text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF");
  report.error("invalid-utf8", {file, static_cast<int>(valid), 1},
               wide ? "this file is UTF-16, not UTF-8"
                    : fmt::format("the byte 0x{:02X} is not UTF-8 text", static_cast<unsigned char>(text[valid])),
               "save the grammar as plain text in UTF-8");
  return false;
}

bool check_tokens(Report& report, Tokens tokens) {
  std::vector<Level> levels(1);
  const Token* statement = tokens.data();
  for (const Token& token : tokens) {
    if (token.text == ";") statement = &token + 1;
    if (&token - statement >= max_statement_tokens) {
      report.error("statement-too-long", statement->span,
                   fmt::format("this statement has more than {} names, numbers and signs", max_statement_tokens),
                   "split it, or write a spread or a region in place of a long list");
      return false;
    }
    if (token.text == ";" || token.kind == Token::Kind::Arrow) {
      levels.assign(1, {});
    } else if (token.text == ",") {
      levels.back() = {.outer = levels.back().outer, .longest = levels.back().chain()};
    } else if (token.text == "(") {
      levels.push_back({.outer = levels.back().outer + levels.back().own});
    } else if (token.text == ")" && levels.size() > 1) {
      const int chain = levels.back().chain();
      levels.pop_back();
      levels.back().inner = std::max(levels.back().inner, chain);
    } else if (is_operator(token)) {
      ++levels.back().own;
    }
    if (token.kind == Token::Kind::Name && token.span.length > max_name_bytes) {
      report.error("name-too-long", token.span, fmt::format("this name is longer than {} bytes", max_name_bytes),
                   "shorten it");
      return false;
    }
    if (std::ssize(levels) - 1 > max_nesting) {
      report.error("nested-too-deeply", token.span, fmt::format("brackets are nested more than {} deep", max_nesting),
                   "give the inner part a name with `const`");
      return false;
    }
    if (const Level& level = levels.back(); level.outer + level.own + level.inner > max_operators) {
      report.error("expression-too-long", token.span,
                   fmt::format("this expression chains more than {} operators", max_operators),
                   "give parts of it names with `const`");
      return false;
    }
  }
  return true;
}

}  // namespace sgc
