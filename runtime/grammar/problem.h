#pragma once

#include <string>
#include <utility>
#include <vector>

#include "runtime/support/error.h"

namespace sg {

/// A run of bytes in one of a grammar's source files.
struct SourceSpan {
  int file = 0;
  int offset = 0;
  int length = 0;
  bool operator==(const SourceSpan&) const = default;
};

struct SourceFile {
  std::string name;  ///< A path, or a standard name such as std.curves.
  std::string text;
};

/// Something to tell the modeller about a place in the source.
struct Problem {
  enum class Severity { Error, Warning, Note };
  std::string id;  ///< Stable and in kebab case, such as "unknown-symbol".
  std::string message;
  std::string fix;
  SourceSpan span;
  Severity severity = Severity::Error;
};

/// A grammar that cannot run. what() is the first problem's message.
struct GrammarError : Error {
  GrammarError(std::vector<Problem> found, std::vector<SourceFile> sources)
      : Error(found.at(0).message), problems(std::move(found)), files(std::move(sources)) {}
  std::vector<Problem> problems;
  std::vector<SourceFile> files;
};

}  // namespace sg
