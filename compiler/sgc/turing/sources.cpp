#include "compiler/sgc/turing/sources.h"

#include <fmt/core.h>

#include "compiler/check/standard_library.h"
#include "runtime/turing/json.h"

namespace sgc {

namespace turing = sg::turing;

turing::Vocabulary load_vocabulary(const std::string& name) {
  std::error_code unreadable;
  if (!name.starts_with("std.") || std::filesystem::exists(name, unreadable))
    return turing::parse_file(name, turing::parse_vocabulary);
  const std::string_view text = standard_weights(name.substr(4) + ".vocabulary");
  if (text.empty())
    throw sg::Error(fmt::format("there is no standard vocabulary {}; use std.vrd or std.jaad", turing::shown(name)));
  return turing::parse_vocabulary(text);
}

std::vector<turing::AnnotatedScene> load_annotations(const turing::Vocabulary& vocabulary, const TuringScenes& options,
                                                     const Console& console) {
  Progress progress(console);
  return read_annotations(vocabulary, {options.annotations, options.images, options.where}, status_on(progress));
}

turing::Status status_on(Progress& progress) {
  return [&progress](const std::function<std::string()>& line) { progress.update(line); };
}

void refuse_to_replace(const std::string& output, const std::string& input, const TuringScenes& options) {
  std::vector<std::filesystem::path> inputs = options.annotations;
  inputs.insert(inputs.end(), options.images.begin(), options.images.end());
  inputs.insert(inputs.end(), {input, options.common.grammar});
  for (const std::filesystem::path& path : inputs)
    if (std::error_code missing; equivalent(path, output, missing))
      throw sg::FileError("write", output, "it is an input of this run");
}

SceneSource::SceneSource(const turing::Vocabulary& vocabulary, const CommonOptions& options, const Console& console)
    : loaded(options), terms(vocabulary, loaded.model), layout(loaded.layout_of(options.size, console)) {
  if (options.size.size() != 2) throw UsageError("give --size as a width and a height, such as --size 640x480");
}

}  // namespace sgc
