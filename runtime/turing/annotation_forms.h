#pragma once

#include <deque>

#include "runtime/turing/annotations.h"
#include "runtime/turing/scene_builder.h"

namespace sg::turing {

/// The scenes that files have spoken of so far.
class SceneShelf {
 public:
  SceneShelf(const Vocabulary& vocabulary, std::map<std::string, Words> wanted, Status progress)
      : where(std::move(wanted)), status(std::move(progress)), glossary_(vocabulary) {}
  SceneShelf(const SceneShelf&) = delete;
  SceneShelf& operator=(const SceneShelf&) = delete;

  struct Entry {
    SceneBuilder builder;
    std::map<std::string, bool> fits;  ///< For each field of `where` that the scene has.
    bool annotated = false;            ///< Otherwise a file has only listed the image.
    std::optional<bool> panoptic;      ///< Which of COCO's forms its objects are from.
  };
  /// Makes the entry if it is new.
  Entry& at(const std::string& key);
  [[nodiscard]] bool has(const std::string& key) const { return keys_.contains(key); }
  /// Takes note of one of a scene's own fields.
  void note(Entry& entry, const std::string& field, const std::string& value) const;

  std::deque<Entry> entries;
  std::map<std::string, Words> where;
  Status status;

 private:
  Glossary glossary_;
  std::unordered_map<std::string, std::size_t> keys_;
};

/// Tells the form from the text. Throws Error.
void read_json_scenes(std::string_view text, SceneShelf& shelf);

}  // namespace sg::turing
