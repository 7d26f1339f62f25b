#include "runtime/io/staged_folder.h"

#include <cerrno>
#include <cstdlib>
#include <vector>

#include "runtime/io/file.h"

namespace sg {
namespace {

namespace fs = std::filesystem;

using Moves = std::vector<std::pair<fs::path, fs::path>>;

/// A new folder moves in one step; a folder that exists gets its files one by one.
void plan_moves(const fs::path& from, const fs::path& to, const std::set<fs::path>& inputs, Moves& moves) {
  if (exists(to) && is_directory(to) != is_directory(from))
    throw FileError("write", to, is_directory(to) ? "a folder has that name" : "a file has that name");
  if (is_directory(to)) {
    for (const fs::directory_entry& entry : fs::directory_iterator(from))
      plan_moves(entry.path(), to / entry.path().filename(), inputs, moves);
    return;
  }
  if (exists(to) && inputs.contains(canonical(to)))
    throw FileError("write", to, "it is an input of this run; choose another output folder");
  moves.emplace_back(from, to);
}

}  // namespace

StagedFolder::StagedFolder(const fs::path& destination) try : destination_(weakly_canonical(absolute(destination))) {
  if (!destination_.has_filename()) destination_ = destination_.parent_path();
  // Renaming works within one file system only, so stage as near to the destination as exists.
  fs::path nearest = destination_;
  while (!exists(nearest)) nearest = nearest.parent_path();
  if (!is_directory(nearest)) throw FileError("write", destination, nearest.string() + " is not a folder");
  std::string name = nearest / ".sg-partial-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw FileError("write", destination, std::generic_category().message(errno));
  hidden_ = name;
  staged_ = hidden_ / "results";  // Unlike the private folder around it, this one gets the usual permissions.
  create_directory(staged_);
} catch (const fs::filesystem_error& error) {
  throw FileError("write", destination, error.code().message());
}

StagedFolder::~StagedFolder() {
  std::error_code ignored;
  remove_all(hidden_, ignored);
}

fs::path StagedFolder::file(const fs::path& relative) const {
  fs::path path = staged_ / relative;
  std::error_code error;
  create_directories(path.parent_path(), error);
  if (error) throw FileError("write", destination_ / relative, error.message());
  return path;
}

void StagedFolder::commit(const std::set<fs::path>& inputs) try {
  Moves moves;
  plan_moves(staged_, destination_, inputs, moves);
  create_directories(destination_.parent_path());
  for (const auto& [from, to] : moves) rename(from, to);
} catch (const fs::filesystem_error& error) {
  throw FileError("write", destination_, error.code().message());
}

}  // namespace sg
