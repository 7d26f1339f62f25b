#pragma once

#include "grammar-dsl/report.h"
#include "grammar-dsl/syntax.h"

namespace sgc {

/// Parses one of the report's files. Syntax errors go to the report, and the tree holds the statements without any.
syntax::File parse_file(Report& report, int file);

}  // namespace sgc
