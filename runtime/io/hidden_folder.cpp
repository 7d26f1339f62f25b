#include "runtime/io/hidden_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

namespace sg {
namespace {

namespace fs = std::filesystem;

/// The folders are numbered, so that finding those that were left takes no listing of a large parent.
constexpr int gap_that_ends_them = 16;
constexpr const char* lock_name = "lock";

[[noreturn]] void fail(const fs::path& path, int number) {
  throw fs::filesystem_error("", path, std::error_code(number, std::generic_category()));
}

bool is_own_folder(const fs::path& path) {
  struct stat status{};
  return lstat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

/// The open lock, or -1 with errno set. On a file system without locks a folder belongs to whoever made it.
int take_lock(const fs::path& folder, bool made_here) {
  const int lock = open((folder / lock_name).c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, S_IRUSR | S_IWUSR);
  if (lock < 0) return -1;
  const bool taken = flock(lock, LOCK_EX | LOCK_NB) == 0 || (made_here && errno != EWOULDBLOCK);
  if (struct stat status{}; taken && fstat(lock, &status) == 0 && status.st_nlink > 0) return lock;
  close(lock);
  errno = EWOULDBLOCK;
  return -1;
}

/// The lock goes last, since another process may take the folder from then on.
void remove_locked(const fs::path& folder, int lock) {
  std::error_code ignored;
  for (fs::directory_iterator next(folder, ignored); next != fs::directory_iterator(); next.increment(ignored))
    if (next->path().filename() != lock_name) remove_all(next->path(), ignored);
  remove(folder / lock_name, ignored);
  close(lock);
  rmdir(folder.c_str());
}

}  // namespace

HiddenFolder::HiddenFolder(const fs::path& parent, const std::function<void(const fs::path&)>& salvage) {
  const auto numbered = [&](int number) { return parent / (std::string(prefix) + std::to_string(number)); };
  for (int number = 0, last = -1; number <= last + gap_that_ends_them; number++) {
    const fs::path left = numbered(number);
    if (!is_own_folder(left)) continue;
    last = number;
    const int lock = take_lock(left, false);
    if (lock < 0) continue;
    salvage(left);
    remove_locked(left, lock);
  }
  for (int number = 0; lock_ < 0; number++) {
    path_ = numbered(number);
    if (mkdir(path_.c_str(), S_IRWXU) != 0) {
      if (errno != EEXIST) fail(path_, errno);
      continue;
    }
    lock_ = take_lock(path_, true);
    if (const int cause = errno; lock_ < 0 && cause != EWOULDBLOCK && cause != ENOENT) {
      rmdir(path_.c_str());
      fail(path_, cause);
    }
  }
}

HiddenFolder::~HiddenFolder() { remove_locked(path_, lock_); }

}  // namespace sg
