#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace sg {

/// Finds files by the names that labels and other files give them.
class FileIndex {
 public:
  explicit FileIndex(std::span<const std::filesystem::path> paths);

  /// The files that fit a name best: by their folder and name, their name, or their stem. Letter case and the zeros
  /// that lead a number, which spreadsheets drop, count only where they tell files apart.
  [[nodiscard]] std::vector<std::size_t> named(std::string name) const;
  [[nodiscard]] std::vector<std::size_t> with_stem(const std::string& stem) const;

 private:
  using Index = std::map<std::string, std::vector<std::size_t>>;
  Index with_folders_, names_, stems_, loose_stems_;
};

}  // namespace sg
