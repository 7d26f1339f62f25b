#pragma once

#include <string>
#include <utility>

#include "runtime/grammar/problem.h"
#include "runtime/grammar/standard_names.h"

namespace sgc {

/// A grammar that could not be read. what() is the cause followed by the fix.
struct MissingSource : sg::Error {
  MissingSource(std::string why, std::string advice)
      : Error(why + "; " + advice), cause(std::move(why)), fix(std::move(advice)) {}
  std::string cause;
  std::string fix;
};

using sg::is_standard_name;

/// These throw MissingSource. A file is read only far enough to tell that it is too large.
sg::SourceFile read_standard(const std::string& name);
sg::SourceFile read_file(const std::string& path);

}  // namespace sgc
