#include "runtime/io/file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "runtime/io/hidden_folder.h"

namespace sg {
namespace {

[[noreturn]] void fail() { throw Error(std::generic_category().message(errno)); }

/// Without a hidden folder and the name under it.
std::string shown(const std::filesystem::path& path) {
  std::filesystem::path result;
  bool hidden = false;
  for (const std::filesystem::path& name : path)
    if (!std::exchange(hidden, name.native().starts_with(HiddenFolder::prefix)) && !hidden) result /= name;
  return result;
}

}  // namespace

FileError::FileError(std::string_view verb, const std::filesystem::path& path, std::string_view cause)
    : Error(fmt::format("cannot {} {}: {}", verb, shown(path), cause)) {}

File::File(std::FILE* opened) : handle_(opened, std::fclose) {
  if (!handle_) fail();
}

File File::open(const std::filesystem::path& path) {
  std::error_code ignored;
  if (const auto status = std::filesystem::status(path, ignored); exists(status) && !is_regular_file(status))
    throw Error(is_directory(status) ? "it is a folder" : "it is not a plain file");
  return File(std::fopen(path.c_str(), "rb"));
}

File File::create(const std::filesystem::path& path) { return File(std::fopen(path.c_str(), "wb")); }

File File::update(const std::filesystem::path& path) { return File(std::fopen(path.c_str(), "r+b")); }

File File::temporary(const std::filesystem::path& folder) {
  std::string name = folder / "XXXXXX";
  const int descriptor = mkstemp(name.data());
  if (descriptor < 0) fail();
  unlink(name.c_str());
  return File(fdopen(descriptor, "r+b"));
}

std::int64_t File::size() const {
  struct stat status{};
  if (fstat(fileno(handle()), &status) != 0) fail();
  return status.st_size;
}

// NOLINTBEGIN(readability-make-member-function-const): they move the file's position.
std::size_t File::read(std::span<char> buffer) {
  const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), handle());
  if (std::ferror(handle()) != 0) fail();
  return count;
}

void File::write(std::span<const char> bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), handle()) != bytes.size()) fail();
}
// NOLINTEND(readability-make-member-function-const)

void File::read_at(std::int64_t offset, std::span<char> buffer) const {
  for (ssize_t count = 0; !buffer.empty(); offset += count, buffer = buffer.subspan(count)) {
    count = pread(fileno(handle()), buffer.data(), buffer.size(), offset);
    if (count < 0) fail();
    if (count == 0) throw Error("it is cut short");
  }
}

void File::write_at(std::int64_t offset, std::span<const char> bytes) const {
  for (ssize_t count = 0; !bytes.empty(); offset += count, bytes = bytes.subspan(count)) {
    count = pwrite(fileno(handle()), bytes.data(), bytes.size(), offset);
    if (count < 0) fail();
  }
}

void File::reserve(std::int64_t bytes) const {
  errno = posix_fallocate(fileno(handle()), 0, bytes);
  if (errno != 0) fail();
}

void File::close() {
  if (std::fclose(handle_.release()) != 0) fail();
}

std::string read_bytes(const std::filesystem::path& path, std::int64_t limit) {
  return reading(path, [&] {
    File file = File::open(path);
    std::string bytes(std::min(file.size(), limit), '\0');
    bytes.resize(file.read(bytes));
    return bytes;
  });
}

void write_text(const std::filesystem::path& path, std::string_view text) {
  writing(path, [&] {
    File file = File::create(path);
    file.write(text);
    file.close();
  });
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

}  // namespace sg
