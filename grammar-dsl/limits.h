#pragma once

#include "grammar-dsl/report.h"
#include "grammar-dsl/token.h"

namespace sgc {

constexpr int max_source_bytes = 1 << 20;
constexpr int max_grammar_bytes = 4 << 20;  ///< Over all its files.
constexpr int max_name_bytes = 128;
constexpr int max_statement_tokens = 100'000;  ///< ANTLR's parse tree takes about 1 KB for each.
constexpr int max_nesting = 64;
constexpr int max_operators = 500;  ///< In a chain: the depth of an expression's tree, which later stages recurse on.
constexpr int max_axes = 32;        ///< Position axes and attributes in one pose.
constexpr int max_import_depth = 32;
constexpr int max_files = 256;
constexpr int max_terms = 1'000'000;  ///< In a checked grammar, where poses and defaults are copied to each use.

/// Reports a file that is too large or not UTF-8, and then returns false.
bool check_text(Report& report, int file);

/// Reports the first name, statement or expression that is too long or too deep, and then returns false.
bool check_tokens(Report& report, Tokens tokens);

}  // namespace sgc
