#pragma once

#include <filesystem>
#include <set>

#include "runtime/io/hidden_folder.h"

namespace sg {

/// Output that appears whole or not at all. Files are written to a hidden folder, and commit() moves them into place.
/// Until then the destination keeps its earlier results; afterwards it keeps every file that was not written anew.
/// What a killed process left is cleared away, and a commit that it had begun is finished.
class StagedFolder {
 public:
  /// Throws Error at once if the destination cannot be written.
  explicit StagedFolder(const std::filesystem::path& destination);

  /// Where to write a file, given its path within the destination.
  [[nodiscard]] std::filesystem::path file(const std::filesystem::path& relative) const;
  /// A folder on the same disk for files that are no results.
  [[nodiscard]] std::filesystem::path scratch() const;

  /// Throws Error, having changed nothing, if a result cannot be moved, or would replace a folder or one of the inputs
  /// (canonical paths).
  void commit(const std::set<std::filesystem::path>& inputs = {});

 private:
  std::filesystem::path destination_;
  HiddenFolder hidden_;
  std::filesystem::path within_;  ///< From the folder that holds the hidden one to the destination.
};

}  // namespace sg
