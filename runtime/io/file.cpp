#include "runtime/io/file.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace sg {
namespace {

[[noreturn]] void fail() { throw Error(std::generic_category().message(errno)); }

}  // namespace

FileError::FileError(std::string_view verb, const std::filesystem::path& path, std::string_view cause)
    : Error(fmt::format("cannot {} {}: {}", verb, path.string(), cause)) {}

File::File(const std::filesystem::path& path, const char* mode) : handle_(std::fopen(path.c_str(), mode), std::fclose) {
  if (!handle_) fail();
}

File File::open(const std::filesystem::path& path) {
  std::error_code ignored;
  if (const auto status = std::filesystem::status(path, ignored); exists(status) && !is_regular_file(status))
    throw Error(is_directory(status) ? "it is a folder" : "it is not a plain file");
  return {path, "rb"};
}

File File::create(const std::filesystem::path& path) { return {path, "wb"}; }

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
