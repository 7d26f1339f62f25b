#pragma once

#include "runtime/turing/replay.h"

namespace sg::turing {

/// All that the whole history says about the next answer, without the image.
class Clues {
 public:
  Clues(const Population& population, int min_scenes)
      : replay_(population), min_scenes_(min_scenes), disagreements_(population.all().size() * word_bits) {}

  void add(const Entry& entry);
  /// Several estimates of the log odds, their mean first, and then a description of the question and the history.
  [[nodiscard]] std::vector<float> about(const Question& question) const;

 private:
  /// The share of yes when each disagreement with the history multiplies a scene's weight by each of some factors.
  [[nodiscard]] std::vector<double> neighbours(const Selection& selection, const Answers& answers) const;
  void describe(const Question& question, std::vector<float>& features) const;

  Replay replay_;
  int min_scenes_;
  std::vector<std::uint16_t> disagreements_;  ///< Of each scene.
};

}  // namespace sg::turing
