#pragma once

#include <string>

#include "runtime/grammar/problem.h"

namespace sgc {

/// The same tokens and comments in the standard layout. Throws sg::GrammarError for errors of syntax.
std::string format_source(const sg::SourceFile& source);

}  // namespace sgc
