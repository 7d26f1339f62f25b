#pragma once

#include <span>

#include "runtime/turing/bits.h"
#include "runtime/turing/scene.h"

namespace sg::turing {

/// Training scenes, laid out so that one word answers a question for a block of 64 of them. Few scenes are eked out
/// with the mirrored and jittered copies that the vocabulary allows; the copies of a scene are neighbours.
class Population {
 public:
  /// The objects of one type. A block has a word for the first such object of each of its scenes, a word for the
  /// second, and so on.
  struct Objects {
    std::vector<std::size_t> first;  ///< Each block's first word, and then the end.
    std::vector<Bits> across, down;  ///< Those that overlap each of the windows' spans.
    /// By attribute + 1, with 0 for any object. Empty for an attribute of other types.
    std::vector<Bits> certain, possible;
  };
  /// A relation in one scene, between two bits of Objects.
  struct Pair {
    std::uint32_t scene, subject, object;
    std::uint16_t subject_type, object_type;
  };

  /// The vocabulary must outlast it. Throws Error if it would take too much memory.
  Population(const Vocabulary& vocabulary, std::vector<const AnnotatedScene*> scenes);
  Population(const Vocabulary& vocabulary, std::span<const AnnotatedScene> scenes);

  [[nodiscard]] const Vocabulary& vocabulary() const { return *vocabulary_; }
  [[nodiscard]] const Bits& all() const { return all_; }
  [[nodiscard]] const Objects& objects(int type) const { return objects_[type]; }
  [[nodiscard]] const Bits& across(int type, int window) const { return objects_[type].across[spans_[window][0]]; }
  [[nodiscard]] const Bits& down(int type, int window) const { return objects_[type].down[spans_[window][1]]; }
  /// Those of a relationship between two types.
  [[nodiscard]] std::span<const Pair> pairs(int relationship, int subject_type, int object_type) const;

  [[nodiscard]] bool has_copies() const { return copies_ > 1; }
  /// One bit for each training scene that has a copy in the word.
  [[nodiscard]] Word originals(Word word) const {
    for (int shift = 1; shift < copies_; shift *= 2) word |= word >> shift;
    return word & first_copies_;
  }

 private:
  void allocate(const std::vector<const AnnotatedScene*>& scenes);
  void place(const AnnotatedScene& scene, std::size_t index);

  const Vocabulary* vocabulary_;
  int copies_ = 1;
  Word first_copies_ = 0;
  Bits all_;
  std::array<std::vector<std::array<float, 2>>, 2> axis_spans_;
  std::vector<std::array<std::size_t, 2>> spans_;  ///< Of each window, on each axis.
  std::vector<Objects> objects_;
  std::vector<std::vector<Pair>> pairs_;
};

}  // namespace sg::turing
