#include "runtime/io/truth/file_index.h"

#include <algorithm>

#include "runtime/io/file.h"

namespace sg {
namespace {

namespace fs = std::filesystem;

std::string with_folder(const fs::path& path) { return path.parent_path().filename() / path.filename(); }

std::string loose(const std::string& stem) {
  if (stem.find_first_not_of("0123456789") != std::string::npos) return lower_case(stem);
  return stem.substr(std::min(stem.find_first_not_of('0'), stem.size()));
}

}  // namespace

FileIndex::FileIndex(std::span<const fs::path> paths) {
  for (std::size_t i = 0; i < paths.size(); i++) {
    with_folders_[with_folder(paths[i])].push_back(i);
    names_[paths[i].filename()].push_back(i);
    stems_[paths[i].stem()].push_back(i);
    loose_stems_[loose(paths[i].stem())].push_back(i);
  }
}

std::vector<std::size_t> FileIndex::named(std::string name) const {
  std::ranges::replace(name, '\\', '/');
  const fs::path path = name;
  if (const auto found = with_folders_.find(with_folder(path)); found != with_folders_.end()) return found->second;
  if (const auto found = names_.find(path.filename()); found != names_.end()) return found->second;
  if (const auto found = stems_.find(path.filename()); found != stems_.end()) return found->second;
  const auto found = loose_stems_.find(loose(path.filename()));
  if (found != loose_stems_.end()) return found->second;
  const std::vector<std::size_t> exact = with_stem(path.stem());
  if (!exact.empty() || !loose_stems_.contains(loose(path.stem()))) return exact;
  return loose_stems_.at(loose(path.stem()));
}

std::vector<std::size_t> FileIndex::with_stem(const std::string& stem) const {
  const auto found = stems_.find(stem);
  return found != stems_.end() ? found->second : std::vector<std::size_t>();
}

}  // namespace sg
