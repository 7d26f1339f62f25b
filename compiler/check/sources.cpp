#include "compiler/check/sources.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "compiler/check/load.h"
#include "compiler/check/standard_library.h"
#include "grammar-dsl/limits.h"
#include "grammar-dsl/suggest.h"

namespace sgc {
namespace {

namespace fs = std::filesystem;

std::string fix_for_path(const fs::path& path) {
  std::vector<std::string> neighbours;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(path.has_parent_path() ? path.parent_path() : ".", ignored)) {
    if (entry.path().extension() == ".sg") neighbours.push_back(entry.path().stem());
  }
  std::ranges::sort(neighbours);
  const std::string stem = path.stem();
  const bool only_lacks_ending = path.extension() != ".sg" && std::ranges::binary_search(neighbours, stem);
  if (const auto neighbour = only_lacks_ending ? stem : closest(stem, neighbours)) {
    return fmt::format("did you mean {}?", quote(*neighbour + ".sg"));
  }
  return did_you_mean(stem, standard_grammars(), "give the path of a .sg file");
}

}  // namespace

std::vector<std::string> standard_grammars() {
  std::vector<std::string> names;
  for (const StandardGrammar& grammar : standard_library()) names.emplace_back(grammar.name);
  std::ranges::sort(names);
  return names;
}

sg::SourceFile read_standard(const std::string& name) {
  const auto library = standard_library();
  const auto found = std::ranges::find(library, name, &StandardGrammar::name);
  if (found != library.end()) return {name, std::string(found->text)};
  const std::vector<std::string> names = standard_grammars();
  throw MissingSource(
      fmt::format("there is no standard grammar {}", quote(name)),
      did_you_mean(name, names,
                   name.starts_with("std.") ? "choose " + list_of(names) : "a file's name goes in double quotes"));
}

sg::SourceFile read_file(const std::string& path) {
  sg::SourceFile file{path};
  std::ifstream stream(path, std::ios::binary);
  std::array<char, 8192> block{};
  while (stream && std::ssize(file.text) <= max_source_bytes) {
    stream.read(block.data(), block.size());
    file.text.append(block.data(), stream.gcount());
  }
  if (stream || (stream.eof() && !stream.bad())) return file;
  const std::string cause = fmt::format("cannot read {}: {}", path, std::generic_category().message(errno));
  throw MissingSource(cause, fix_for_path(path));
}

}  // namespace sgc
