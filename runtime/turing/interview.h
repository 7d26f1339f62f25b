#pragma once

#include <optional>

#include "runtime/turing/random.h"
#include "runtime/turing/replay.h"

namespace sg::turing {

struct EngineSettings {
  double tolerance = 0.15;  ///< How far from one half a question's probability may be.
  int min_scenes = 40;      ///< How many training scenes must match the history that is kept.
};

/// The query engine at work on one image. Its next question follows from the seed and the history alone.
class Interview {
 public:
  /// The population must outlast it.
  Interview(const Population& population, const EngineSettings& settings, std::uint64_t seed);

  /// With its probability, and no answer yet. None when no unpredictable question is left.
  std::optional<Entry> next();
  void add(const Entry& entry);

  [[nodiscard]] const std::vector<Entry>& history() const { return history_; }

 private:
  using Questions = std::vector<Question>;

  [[nodiscard]] const Vocabulary& vocabulary() const { return replay_.population().vocabulary(); }
  [[nodiscard]] std::optional<Entry> continue_story(Random& random) const;
  [[nodiscard]] Questions attribute_questions(int object, bool with_alternative) const;
  [[nodiscard]] Questions relationship_questions(int object) const;
  std::optional<Entry> look_for_objects(Random& random);
  /// The questions of existence and uniqueness that the essential entries leave open.
  const Questions& open_questions(int type, bool with_attribute);
  [[nodiscard]] bool is_spent(const Question& question) const;
  /// One of the least predictable, at random.
  [[nodiscard]] std::optional<Entry> choose(Questions questions, Random& random) const;

  EngineSettings settings_;
  std::uint64_t seed_;
  Replay replay_;
  std::vector<Entry> history_;
  std::vector<std::array<std::optional<Questions>, 2>> open_;  ///< By type, until the next answer about it.
};

/// The whole test of a scene, with its annotations in the person's place.
std::vector<Entry> interview_scene(const Population& population, const EngineSettings& settings,
                                   const AnnotatedScene& scene, std::uint64_t seed);

/// Each image has a seed of its own, so that its test does not depend on the other images.
inline std::uint64_t seed_for(std::uint64_t seed, const Photo& photo) { return Random(seed, photo.name).next(); }

}  // namespace sg::turing
