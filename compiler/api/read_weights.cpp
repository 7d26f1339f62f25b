#include "compiler/api/read_weights.h"

#include "runtime/io/file.h"

namespace sgc {

std::string read_weights(const std::filesystem::path& path) {
  constexpr std::int64_t max_megabytes = 256;
  constexpr std::int64_t max_bytes = max_megabytes << 20;
  std::string text = sg::read_bytes(path, max_bytes + 1);
  if (std::ssize(text) > max_bytes)
    throw sg::FileError("read", path, "it is larger than " + std::to_string(max_megabytes) + " MB");
  return text;
}

}  // namespace sgc
