#pragma once

#include <cstddef>
#include <string>

#include "grammar-dsl/report.h"
#include "grammar-dsl/syntax.h"
#include "grammar-dsl/token.h"

namespace sgc {

/// Where the parser gave up, as positions among the tokens.
struct Mistake {
  std::size_t start = 0;  ///< The statement's first token.
  std::size_t at = 0;     ///< The first token that does not fit.
  std::string wanted;     ///< Such as "a name"; empty if it is not clear what kind of statement this is.
};

/// Whether a statement that is whole before token `end` may stop there. Reports a semicolon that is plainly missing.
bool accept_end(Report& report, Tokens tokens, std::size_t end);

/// Explains a mistake, notes in the tree what the statement may have declared, and returns where to go on.
std::size_t recover(Report& report, Tokens tokens, const Mistake& mistake, syntax::File& tree);

}  // namespace sgc
