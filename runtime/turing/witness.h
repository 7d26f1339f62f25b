#pragma once

#include "runtime/turing/question.h"

namespace sg::turing {

/// Answers questions from one scene's annotations. The scene and the vocabulary must outlast it.
class Witness {
 public:
  Witness(const Vocabulary& vocabulary, const AnnotatedScene& scene) : vocabulary_(&vocabulary), scene_(&scene) {}

  /// Ambiguous where it turns on a crowd or an unknown attribute, or on an object that this scene lacks.
  [[nodiscard]] Truth answer(const Question& question) const;
  /// The entry need not be true of this scene.
  void add(const Entry& entry);

 private:
  struct Matches {
    int certain = 0;
    int possible = 0;  ///< The certain ones included.
    int last = -1;     ///< A certain one.
  };
  [[nodiscard]] Matches matches(const Question& question) const;

  const Vocabulary* vocabulary_;
  const AnnotatedScene* scene_;
  std::vector<int> instances_;  ///< Things; -1 where the scene has no such unique one.
};

}  // namespace sg::turing
