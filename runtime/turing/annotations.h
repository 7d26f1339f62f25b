#pragma once

#include <filesystem>
#include <functional>
#include <map>

#include "runtime/turing/scene.h"

namespace sg::turing {

/// Takes a line about how far long work has come. It may throw Cancelled.
using Status = std::function<void(const std::function<std::string()>& line)>;

struct AnnotationFiles {
  /// JSON lines, Visual Genome's or COCO's JSON, or CSV labels. Visual Genome's files add up.
  std::vector<std::filesystem::path> annotations;
  std::vector<std::filesystem::path> images;  ///< Images, or folders of them.
  /// Keeps the scenes in which each of these fields has one of its values.
  std::map<std::string, Words> where;
};

/// The scenes in the order of the files. Throws Error, also if there are none.
std::vector<AnnotatedScene> read_annotations(const Vocabulary& vocabulary, const AnnotationFiles& files,
                                             const Status& status = {});

/// The same for the text of one file in any of the JSON forms.
std::vector<AnnotatedScene> parse_annotations(const Vocabulary& vocabulary, std::string_view text);

/// The files among these paths and in those that are folders, as absolute paths. Throws Error.
std::vector<std::filesystem::path> find_photos(const std::vector<std::filesystem::path>& paths);

/// With its size. Throws Error.
Photo photo_at(const std::filesystem::path& path);

}  // namespace sg::turing
