#include "compiler/codegen/kernel_cache.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <vector>

namespace sgc::codegen {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t digest_length = 2 * LLVM_BLAKE3_OUT_LEN;
constexpr std::string_view prefix = "kernel-";
constexpr int checks_per_filling = 16;

std::string digest(const std::string& bytes) {
  return llvm::toHex(llvm::BLAKE3::hash(llvm::arrayRefFromStringRef(bytes)), true);
}

std::string file_name(const std::string& key) { return std::string(prefix) + digest(key); }

}  // namespace

fs::path user_cache_folder() {
  llvm::SmallString<0> folder;
  return llvm::sys::path::cache_directory(folder) ? folder.str().str() : "";
}

KernelCache::KernelCache(const fs::path& folder, std::uintmax_t max_bytes)
    : folder_(folder.empty() ? folder : folder / "kernels"), max_bytes_(max_bytes), written_(max_bytes) {}

std::string KernelCache::find_or_make(const std::string& key, const std::function<std::string()>& make) {
  if (std::optional<std::string> object = read(key)) return *object;
  std::string object = make();
  write(key, object);
  return object;
}

/// Whoever can write here can run code as this user.
bool KernelCache::is_private() const {
  struct stat status{};
  return lstat(folder_.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
         (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

/// An entry is a digest of its key and its object, and then the object.
std::optional<std::string> KernelCache::read(const std::string& key) const {
  if (!is_private()) return std::nullopt;
  const fs::path path = folder_ / file_name(key);
  std::error_code error;
  const std::uintmax_t size = file_size(path, error);
  if (error || size <= digest_length || size > max_bytes_) return std::nullopt;
  std::string entry(size, '\0');
  std::ifstream(path, std::ios::binary).read(entry.data(), static_cast<std::streamsize>(size));
  std::string object = entry.substr(digest_length);
  if (!entry.starts_with(digest(key + object))) return std::nullopt;
  last_write_time(path, fs::file_time_type::clock::now(), error);
  return object;
}

void KernelCache::write(const std::string& key, const std::string& object) {
  if (folder_.empty() || llvm::sys::fs::create_directories(folder_.c_str(), true, llvm::sys::fs::owner_all)) return;
  if (!is_private()) return;
  std::string partial = folder_ / (std::string(prefix) + "partial-XXXXXX");
  const int file = mkstemp(partial.data());
  if (file < 0) return;
  const std::string entry = digest(key + object) + object;
  const bool whole = ::write(file, entry.data(), entry.size()) == std::ssize(entry);
  if (close(file) != 0 || !whole || std::rename(partial.c_str(), (folder_ / file_name(key)).c_str()) != 0)
    unlink(partial.c_str());
  if ((written_ += entry.size()) < max_bytes_ / checks_per_filling) return;
  written_ = 0;
  remove_oldest();
}

/// Leaves room for what may be written before the next check. Other processes may be removing the same files.
void KernelCache::remove_oldest() const {
  std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> entries;
  std::error_code error;
  for (fs::directory_iterator next(folder_, error); next != fs::directory_iterator(); next.increment(error)) {
    const std::uintmax_t size = next->file_size(error);
    if (!error && next->path().filename().string().starts_with(prefix))
      entries.emplace_back(next->last_write_time(error), size, next->path());
  }
  std::ranges::sort(entries, std::greater());
  std::uintmax_t total = max_bytes_ / checks_per_filling;
  for (const auto& [time, size, path] : entries)
    if ((total += size) > max_bytes_) remove(path, error);
}

}  // namespace sgc::codegen
