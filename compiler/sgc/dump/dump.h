#pragma once

#include <string>
#include <string_view>

#include "runtime/grammar/model.h"

/// The front end's stages as text, for people to read.
namespace sgc {

/// The tree of one file, without its imports. Throws for errors of syntax only.
std::string dump_syntax(sg::SourceFile source);
/// Imports merged, names looked up, and defaults filled in.
std::string dump_grammar(const sg::Grammar& grammar);
/// Each plane with its numbers and its slots.
std::string dump_model(const sg::Model& model);

/// An operator's sign or a function's name.
std::string_view spelling(sg::Expression::Op op);

}  // namespace sgc
