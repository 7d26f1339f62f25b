#pragma once

#include <bitset>
#include <optional>
#include <string>
#include <vector>

#include "grammar-dsl/limits.h"
#include "grammar-dsl/report.h"
#include "grammar-dsl/syntax.h"

namespace sgc {

/// One parsed file. It is read once, however often it is imported.
struct Module {
  struct Import {
    int file = 0;
    std::optional<syntax::Word> alias;
    sg::SourceSpan span;
  };
  int file = 0;
  syntax::File tree;
  std::vector<Import> imports;     ///< Those that could be read.
  std::bitset<max_files> reaches;  ///< The files that it imports, directly or not.
};

/// Parses a file and all that it imports. Each module comes after its imports, so the main one is last.
std::vector<Module> load_modules(Report& report, sg::SourceFile main);

}  // namespace sgc
