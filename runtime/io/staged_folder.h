#pragma once

#include <filesystem>
#include <set>

namespace sg {

/// Output that appears whole or not at all. Files are written to a hidden folder, and commit() moves them into place.
/// Until then the destination keeps its earlier results; afterwards it keeps every file that was not written anew.
class StagedFolder {
 public:
  /// Throws Error at once if the destination cannot be written.
  explicit StagedFolder(const std::filesystem::path& destination);
  StagedFolder(const StagedFolder&) = delete;
  StagedFolder& operator=(const StagedFolder&) = delete;
  ~StagedFolder();

  /// Where to write a file, given its path within the destination.
  [[nodiscard]] std::filesystem::path file(const std::filesystem::path& relative) const;

  /// Throws Error, having changed nothing, if a result would replace a folder or one of the inputs (canonical paths).
  void commit(const std::set<std::filesystem::path>& inputs = {});

 private:
  std::filesystem::path destination_;
  std::filesystem::path hidden_;
  std::filesystem::path staged_;
};

}  // namespace sg
