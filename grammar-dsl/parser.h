#pragma once

#include "grammar-dsl/report.h"
#include "grammar-dsl/syntax.h"
#include "grammar-dsl/token.h"

namespace sgc {

/// Parses one of the report's files. Syntax errors go to the report, and the tree holds the statements without any.
syntax::File parse_file(Report& report, int file);

struct Lexemes {
  std::vector<Token> tokens;  ///< The last is Token::Kind::End.
  std::vector<sg::SourceSpan> comments;
};

/// The tokens of a text, which they point into. Throws sg::GrammarError if it is too large or not UTF-8.
Lexemes lex(std::string_view text);

}  // namespace sgc
