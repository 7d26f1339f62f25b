#include "compiler/sgc/view/source_watch.h"

#include "compiler/check/sources.h"

namespace sgc {
namespace {

std::optional<std::string> contents(const std::string& path) try {
  return read_file(path).text;
} catch (const MissingSource&) {
  return std::nullopt;
}

}  // namespace

void SourceWatch::add(std::span<const sg::SourceFile> files) {
  for (const auto& [name, text] : files)
    if (!is_standard_name(name)) texts_[name] = text;
}

bool SourceWatch::changed() {
  bool any = false;
  for (auto& [name, text] : texts_) {
    const std::optional<std::string> now = contents(name);
    any |= now != text;
    text = now;
  }
  return any;
}

}  // namespace sgc
