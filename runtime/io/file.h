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
  /// An existing file, to read and to write.
  static File update(const std::filesystem::path& path);
  /// A file without a name, to read and to write, which goes when it is closed.
  static File temporary(const std::filesystem::path& folder);

  [[nodiscard]] std::int64_t size() const;
  /// Fills as much of the buffer as the file has left, and returns how much that was.
  std::size_t read(std::span<char> buffer);
  void write(std::span<const char> bytes);
  /// These pass by the file's position and its buffer, so threads may call them at once. Reading too little throws.
  void read_at(std::int64_t offset, std::span<char> buffer) const;
  void write_at(std::int64_t offset, std::span<const char> bytes) const;
  /// Makes the file this long, and its room on the disk certain.
  void reserve(std::int64_t bytes) const;
  /// A full disk may show only here, so every written file must be closed.
  void close();
  [[nodiscard]] std::FILE* handle() const { return handle_.get(); }

 private:
  explicit File(std::FILE* opened);
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> handle_;
};

template <class Item>
std::span<const char> bytes_of(std::span<const Item> items) {
  return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

/// An Error that already names its file, or the place that a staged file was meant for.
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
