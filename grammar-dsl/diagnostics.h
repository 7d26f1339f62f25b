#pragma once

#include <span>
#include <string>

#include "runtime/grammar/problem.h"

namespace sgc {

/// Problems as a terminal shows them: file, line, column, message, id, the source line with a caret, and the fix.
/// Past the first 200 they are only counted.
std::string render(std::span<const sg::Problem> problems, std::span<const sg::SourceFile> files, bool colour);

}  // namespace sgc
