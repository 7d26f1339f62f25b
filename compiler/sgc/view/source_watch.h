#pragma once

#include <map>
#include <optional>
#include <span>

#include "runtime/grammar/problem.h"

namespace sgc {

/// Notices when a grammar's files are saved. It compares their contents, which works however an editor writes them.
class SourceWatch {
 public:
  /// Watches these files too, starting from these contents.
  void add(std::span<const sg::SourceFile> files);
  /// Whether one has changed since the last call.
  bool changed();

 private:
  std::map<std::string, std::optional<std::string>> texts_;  ///< None while a file cannot be read.
};

}  // namespace sgc
