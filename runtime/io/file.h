#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "runtime/support/error.h"

namespace sg {

/// An open file. Its errors give the cause alone; reading() and writing() add the path.
class File {
 public:
  static File open(const std::filesystem::path& path);
  static File create(const std::filesystem::path& path);

  [[nodiscard]] std::int64_t size() const;
  /// Fills as much of the buffer as the file has left, and returns how much that was.
  std::size_t read(std::span<char> buffer);
  void write(std::span<const char> bytes);
  /// A full disk may show only here, so every written file must be closed.
  void close();
  [[nodiscard]] std::FILE* handle() const { return handle_.get(); }

 private:
  File(const std::filesystem::path& path, const char* mode);
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> handle_;
};

/// An Error that already names its file.
struct FileError : Error {
  FileError(std::string_view verb, const std::filesystem::path& path, std::string_view cause);
};

/// Runs the work, and names the file in any Error that does not name one yet.
template <class Work>
auto with_file_named(std::string_view verb, const std::filesystem::path& path, const Work& work) {
  try {
    return work();
  } catch (const FileError&) {
    throw;
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    throw FileError(verb, path, error.what());
  }
}
auto reading(const std::filesystem::path& path, const auto& work) { return with_file_named("read", path, work); }
auto writing(const std::filesystem::path& path, const auto& work) { return with_file_named("write", path, work); }

/// At most `limit` bytes from the start of a file.
std::string read_bytes(const std::filesystem::path& path, std::int64_t limit);
void write_text(const std::filesystem::path& path, std::string_view text);

std::string lower_case(std::string_view text);

}  // namespace sg
