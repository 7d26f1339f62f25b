#pragma once

#include "runtime/turing/replay.h"

namespace sg::turing {

/// The share of yes among some scenes.
struct Frequency {
  double yes = 0.5;
  int scenes = 0;  ///< The copies of a scene count as one.

  /// The standard error, near one half.
  [[nodiscard]] double error() const;
};

Frequency frequency_of(const Population& population, const Answers& answers);

/// Of different training scenes.
int count_scenes(const Population& population, const Selection& selection);

struct Estimate {
  Frequency kept;  ///< Among the scenes that agree with the relevant part of the history.
  /// The furthest from one half that an entry would take it which matters, but leaves too few scenes to be kept.
  double beyond = 0;
};

/// P(yes | history). It keeps the essential entries, and then one by one those that change the frequency by more than
/// chance would, the clearest first, as long as `min_scenes` match.
Estimate estimate(const Replay& replay, const Question& question, int min_scenes);
/// The same, from some of the scenes that Replay::matching() gives.
Estimate estimate(const Replay& replay, const Question& question, Selection selection, int min_scenes);

/// Moves a frequency among few scenes towards the one without a history. Of many such frequencies, those that come
/// out near one half owe part of that to luck.
double tempered(const Replay& replay, const Question& question, const Frequency& kept);

}  // namespace sg::turing
