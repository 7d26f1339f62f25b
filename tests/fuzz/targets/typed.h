#pragma once

#include "tests/fuzz/targets/target.h"

/// What is typed beside a grammar: givens, the values of options, and the REPL's edits.
namespace sg::fuzz {

Seeds typed_seeds();

/// These throw only if a property fails.
void read_typed(const Model& model, std::string_view text);
void edit_statements(const std::string& text);

}  // namespace sg::fuzz
