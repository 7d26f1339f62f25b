#include "runtime/io/staged_folder.h"

#include <vector>

#include "runtime/io/file.h"

namespace sg {
namespace {

namespace fs = std::filesystem;

// The results lie in the hidden folder as they will in its parent, under the first name until they are all there.
constexpr const char* unfinished = "results";
constexpr const char* finished = "finished";

struct Move {
  fs::path from, to;
};

/// A new folder moves in one step; a folder that exists gets its files one by one.
void plan_moves(const fs::path& from, const fs::path& to, const std::set<fs::path>& inputs, std::vector<Move>& moves) {
  if (exists(to) && is_directory(to) != is_directory(from))
    throw FileError("write", to, is_directory(to) ? "a folder has that name" : "a file has that name");
  if (is_directory(to)) {
    for (const fs::directory_entry& entry : fs::directory_iterator(from))
      plan_moves(entry.path(), to / entry.path().filename(), inputs, moves);
    return;
  }
  if (exists(to) && inputs.contains(canonical(to)))
    throw FileError("write", to, "it is an input of this run; choose another output folder");
  moves.push_back({from, to});
}

/// A file that has been changed since the kill stays.
void finish_commit(const fs::path& hidden) try {
  if (!exists(hidden / finished)) return;
  const fs::file_time_type last_alive = last_write_time(hidden);
  std::vector<Move> moves;
  plan_moves(hidden / finished, hidden.parent_path(), {}, moves);
  for (const auto& [from, to] : moves)
    if (!exists(to) || last_write_time(to) <= last_alive) rename(from, to);
} catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): it must not stop this run.
}

/// All or none. Links keep the earlier files meanwhile, which also makes the moves follow each other within
/// microseconds, since none has to free a large file.
void make_moves(const std::vector<Move>& moves, const fs::path& hidden) {
  const auto earlier = [&](std::size_t move) { return hidden / std::to_string(move); };
  std::vector<bool> replaces;
  std::error_code ignored;
  for (const Move& move : moves) {
    create_hard_link(move.to, earlier(replaces.size()), ignored);
    replaces.push_back(exists(symlink_status(move.to)));
  }
  rename(hidden / unfinished, hidden / finished);
  for (std::size_t i = 0; i < moves.size(); i++) {
    std::error_code error;
    rename(hidden / finished / moves[i].from.lexically_relative(hidden / unfinished), moves[i].to, error);
    if (!error) continue;
    rename(hidden / finished, hidden / unfinished, ignored);
    for (std::size_t done = 0; done < i; done++)
      replaces[done] ? rename(earlier(done), moves[done].to, ignored) : rename(moves[done].to, earlier(done), ignored);
    throw FileError("write", moves[i].to, error.message());
  }
}

fs::path resolved(const fs::path& destination) {
  const fs::path path = weakly_canonical(absolute(destination));
  return path.has_filename() ? path : path.parent_path();
}

/// Renaming works within one file system only, so files are staged as near to the destination as exists.
fs::path nearest_folder(const fs::path& destination) {
  fs::path nearest = destination;
  while (!exists(nearest)) nearest = nearest.parent_path();
  if (!is_directory(nearest)) throw FileError("write", destination, nearest.string() + " is not a folder");
  return nearest;
}

}  // namespace

StagedFolder::StagedFolder(const fs::path& destination) try
    : destination_(resolved(destination)), hidden_(nearest_folder(destination_), finish_commit) {
  if (const fs::path parent = hidden_.path().parent_path(); parent != destination_)
    within_ = destination_.lexically_relative(parent);
  create_directories(hidden_.path() / unfinished / within_);  // Unlike the private one, with the usual permissions.
} catch (const fs::filesystem_error& error) {
  throw FileError("write", destination, error.code().message());
}

fs::path StagedFolder::file(const fs::path& relative) const {
  fs::path path = hidden_.path() / unfinished / within_ / relative;
  std::error_code error;
  create_directories(path.parent_path(), error);
  if (error) throw FileError("write", destination_ / relative, error.message());
  return path;
}

fs::path StagedFolder::scratch() const {
  fs::path path = hidden_.path() / "scratch";
  std::error_code error;
  create_directory(path, error);
  if (error) throw FileError("write", destination_, error.message());
  return path;
}

void StagedFolder::commit(const std::set<fs::path>& inputs) try {
  std::vector<Move> moves;
  plan_moves(hidden_.path() / unfinished / within_, destination_, inputs, moves);
  create_directories(destination_.parent_path());
  make_moves(moves, hidden_.path());
} catch (const fs::filesystem_error& error) {
  throw FileError("write", destination_, error.code().message());
}

}  // namespace sg
