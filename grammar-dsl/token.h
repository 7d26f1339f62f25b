#pragma once

#include <span>
#include <string_view>

#include "runtime/grammar/problem.h"

namespace sgc {

/// A token as the limits and the explanations of syntax errors see it.
struct Token {
  enum class Kind {
    Name,  ///< Keywords too.
    Number,
    String,
    Arrow,
    Less,
    Greater,
    Comparison,  ///< The other comparisons.
    Operator,    ///< Arithmetic and logic, but for the words `and` and `or`.
    Punctuation,
    OpenComment,
    OpenString,
    Foreign,  ///< Not part of the language.
    End,
  };
  Kind kind = Kind::End;
  std::string_view text;
  sg::SourceSpan span;
  bool starts_line = false;
};

/// A file's tokens, without comments. The last is Kind::End.
using Tokens = std::span<const Token>;

}  // namespace sgc
