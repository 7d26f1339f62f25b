#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "runtime/turing/scene.h"

namespace sg::turing {

/// An object as a file of any format gives it.
struct RawObject {
  std::string id;  ///< Within its image. Objects with the same id are one.
  Words classes;
  std::vector<std::pair<std::string, std::string>> fields;  ///< A list has an entry for each item, and an empty one.
  std::array<double, 4> edges{};                            ///< Left, top, right and bottom in pixels.
  bool crowd = false;
  Words merged;  ///< The ids of other objects that are this one, labelled again.
};

/// What each label means in a vocabulary.
struct Glossary {
  explicit Glossary(const Vocabulary& terms);

  struct Meaning {
    int type = -1;
    bool crowd = false;
    TermSet attributes, denied, needed_by, linked, linked_by;
    std::vector<int> relationships, inverses;
  };
  /// Null for a label that means nothing.
  [[nodiscard]] const Meaning* find(std::string_view text) const;

  const Vocabulary& vocabulary;
  std::unordered_map<std::string, Meaning> meanings;
  TermSet linked_by_any;
};

/// Gathers what files say about one image, in any order, and keeps only what the vocabulary can use.
class SceneBuilder {
 public:
  explicit SceneBuilder(const Glossary& glossary) : glossary_(&glossary) {}

  /// Throws Error.
  void add(const RawObject& object);
  /// A relation with an object that never comes is left out.
  void relate(std::string subject, std::string_view predicate, std::string object);

  /// Without a size, the image is taken to have equal margins around the boxes.
  [[nodiscard]] AnnotatedScene finish() const;

  Photo photo;

 private:
  struct Draft {
    int type = -1;
    bool crowd = false;
    std::array<double, 4> edges{};
    TermSet attributes, denied, has_needs, lends;

    /// Takes over all but the other's box, and leaves it empty.
    void absorb(Draft& other);
  };
  struct Link {
    std::string subject, object;
    const Glossary::Meaning* predicate = nullptr;
  };
  /// Makes one draft of those that are merged, and returns the draft of every id.
  std::map<std::string, int> merge(std::vector<Draft>& drafts) const;
  [[nodiscard]] AnnotatedScene::Thing thing_of(const Draft& draft, const TermSet& linked, const Photo& frame) const;

  const Glossary* glossary_;
  std::vector<Draft> drafts_;
  std::map<std::string, int> ids_;
  std::vector<std::pair<std::string, std::string>> merges_;  ///< An id, and one that is merged into it.
  std::vector<Link> links_;
  std::optional<std::array<double, 4>> bounds_;
};

}  // namespace sg::turing
