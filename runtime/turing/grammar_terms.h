#pragma once

#include <memory>

#include "runtime/scenes/objects.h"
#include "runtime/support/image.h"
#include "runtime/turing/scene.h"

namespace sg::turing {

/// What a vocabulary's terms mean in a grammar's scenes.
class GrammarTerms {
 public:
  /// The vocabulary must outlast it. Throws Error for a term that the grammar does not give.
  GrammarTerms(const Vocabulary& vocabulary, std::shared_ptr<const Model> model);

  [[nodiscard]] const Model& model() const { return *model_; }
  /// Whether any term depends on the poses of a symbol.
  [[nodiscard]] bool uses(int symbol) const { return used_[symbol]; }

  /// `rules` has the rule of each object, or -1. The photo gets only its size.
  [[nodiscard]] AnnotatedScene scene_of(std::span<const Object> objects, std::span<const int> rules,
                                        const ImageLayout& layout) const;
  [[nodiscard]] AnnotatedScene scene_of(const Scene& scene, const ImageLayout& layout) const;

 private:
  using Planes = std::vector<bool>;
  struct Family {
    Planes parents;
    std::array<Planes, 2> children;
  };
  /// Sets the planes of a pose such as `HAT(kind = cap)`, and returns its symbol.
  int mark(const std::string& pose, Planes& planes);
  void map_type(int type);
  void map_attribute(const Vocabulary::Attribute& attribute);
  void map_relationship(const Vocabulary::Relationship& relationship);

  const Vocabulary* vocabulary_;
  std::shared_ptr<const Model> model_;
  std::vector<bool> used_;
  std::vector<int> types_;  ///< Of each plane, or -1.
  std::vector<Planes> attributes_;
  std::vector<Family> families_;
};

}  // namespace sg::turing
