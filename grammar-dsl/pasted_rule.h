#pragma once

#include <cstddef>
#include <optional>

#include "grammar-dsl/report.h"
#include "grammar-dsl/token.h"

namespace sgc {

/// Whether a token is an arrow of this language, of LaTeX or of other grammar notations.
bool is_any_arrow(const Token& token);

/// If the statement at `start` is a rule as papers print them, such as `A \rightarrow \{B, C\}`, reports it with its
/// own form in this language and returns where it ends.
std::optional<std::size_t> explain_pasted_rule(Report& report, Tokens tokens, std::size_t start);

}  // namespace sgc
