#include "compiler/api/read_weights.h"

#include "compiler/check/standard_library.h"
#include "runtime/grammar/standard_names.h"
#include "runtime/io/file.h"

namespace sgc {

std::string read_weights(const std::filesystem::path& path) {
  if (path.parent_path() == sg::standard_folder) {
    const std::string_view text = standard_weights(path.filename().native());
    if (text.empty()) throw sg::Error("the standard library has no " + path.filename().string());
    return std::string(text);
  }
  constexpr std::int64_t max_megabytes = 256;
  constexpr std::int64_t max_bytes = max_megabytes << 20;
  std::string text = sg::read_bytes(path, max_bytes + 1);
  if (std::ssize(text) > max_bytes)
    throw sg::FileError("read", path, "it is larger than " + std::to_string(max_megabytes) + " MB");
  return text;
}

}  // namespace sgc
