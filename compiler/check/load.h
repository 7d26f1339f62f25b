#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/grammar/grammar.h"

namespace sgc {

/// Reads and checks a grammar file, or a standard grammar such as std.curves, with its imports.
/// Throws sg::GrammarError with every problem of syntax, names and kinds (sg::resolve reports those of numbers), or
/// sg::Error for an unreadable file or an unknown standard name.
std::shared_ptr<const sg::Grammar> load_grammar(const std::string& file_or_standard_name);

/// As load_grammar, for source text. Imports are relative to the folder of `name`.
std::shared_ptr<const sg::Grammar> parse_grammar(std::string_view text, const std::string& name = "<input>");

/// The names of the grammars built into the compiler, such as std.curves, sorted.
std::vector<std::string> standard_grammars();

}  // namespace sgc
