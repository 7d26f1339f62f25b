#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

namespace sgc::codegen {

/// A hash of LLVM's version and of all the sources that decide what code a kernel becomes.
extern const std::uint64_t build_fingerprint;

/// $XDG_CACHE_HOME or ~/.cache; empty if the user has no home.
std::filesystem::path user_cache_folder();

/// Object code on disk, which threads and processes may share. The cache only ever saves time: where it cannot be read,
/// written or trusted, the code is made anew.
class KernelCache {
 public:
  /// Uses `folder`/kernels, and nothing if `folder` is empty.
  explicit KernelCache(const std::filesystem::path& folder, std::uintmax_t max_bytes = 64 << 20);

  std::string find_or_make(const std::string& key, const std::function<std::string()>& make);

 private:
  [[nodiscard]] bool is_private() const;
  [[nodiscard]] std::optional<std::string> read(const std::string& key) const;
  void write(const std::string& key, const std::string& object);
  void remove_oldest() const;

  std::filesystem::path folder_;
  std::uintmax_t max_bytes_;
  /// Since the size was last checked. A process checks at its first write.
  std::atomic<std::uintmax_t> written_;
};

}  // namespace sgc::codegen
