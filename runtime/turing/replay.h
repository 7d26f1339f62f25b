#pragma once

#include "runtime/turing/population.h"
#include "runtime/turing/question.h"

namespace sg::turing {

/// Some of a population's scenes: the blocks that hold any, and which.
struct Selection {
  std::vector<std::uint32_t> blocks;
  Bits scenes;
};

/// How a selection answers a question, word for word. A scene that cannot say is in neither.
struct Answers {
  Bits yes, no;
};

/// A history, put to every scene of a population at once. Where the history instantiates an object, so does each scene
/// that has such a unique one. Each entry then has its own set of agreeing scenes, and any entry can be left out.
class Replay {
 public:
  explicit Replay(const Population& population);

  /// An ambiguous entry changes nothing.
  void add(const Entry& entry);

  [[nodiscard]] const Population& population() const { return *population_; }
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  [[nodiscard]] const Bits& agreeing(std::size_t entry) const { return agreeing_[entry]; }
  [[nodiscard]] int instance_count() const { return static_cast<int>(instances_.size()); }
  /// The question that instantiated an object.
  [[nodiscard]] const Question& origin(int object) const { return entries_[instances_[object].entry].question; }

  [[nodiscard]] const Selection& everything() const { return everything_; }
  /// Whether an entry could bear on a question's answer by logic alone.
  [[nodiscard]] bool is_essential(std::size_t entry, const Question& question) const;
  /// The scenes that agree with every essential entry.
  [[nodiscard]] Selection matching(const Question& question) const;

  [[nodiscard]] Answers answers(const Question& question, const Selection& selection) const;
  /// For a question of existence, and for its twin of uniqueness.
  void locate(const Question& question, const Selection& selection, Answers& existence, Answers& uniqueness) const;

 private:
  struct Instance {
    std::size_t entry = 0;
    Bits objects;  ///< At most one in each scene.
  };
  [[nodiscard]] Answers describe(const Question& question, const Selection& selection) const;
  [[nodiscard]] Answers relate(const Question& question, const Selection& selection) const;
  void instantiate(const Question& question, const Bits& scenes);

  const Population* population_;
  Selection everything_;
  std::vector<Entry> entries_;
  std::vector<Bits> agreeing_;
  std::vector<Instance> instances_;
  std::vector<Bits> free_;  ///< By type, the objects that are not instantiated.
};

}  // namespace sg::turing
