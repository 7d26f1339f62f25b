#pragma once

#include "runtime/learning/objective.h"

namespace sg::em {

/// The outcomes of one random choice by the bricks of one plane: a rule, an alternative, a keep or a root.
struct Draw {
  struct Outcome {
    const Expression* probability = nullptr;  ///< Null for what the others leave.
    double count = 0;
  };
  int plane = 0;
  std::vector<Outcome> outcomes;
};

/// Draws that have unknowns in common. Their shares follow from the counts, given the other numbers.
class Shares {
 public:
  Shares(Unknowns& unknowns, std::vector<Draw> draws);

  /// Sets the shares to their best values and returns the log-likelihood, or leaves them and returns -inf.
  double solve();
  /// The largest relative change in how often an outcome is expected, since construction.
  [[nodiscard]] double change() const;
  [[nodiscard]] double count() const;

 private:
  using Expected = std::map<std::pair<int, int>, double>;  ///< By the file and offset of a probability.

  [[nodiscard]] std::vector<double> probabilities(const Draw& draw) const;
  [[nodiscard]] Expected expected() const;
  void keep_rare_outcomes_possible();

  Unknowns* unknowns_;
  std::vector<Draw> draws_;
  Expected expected_at_start_;
};

}  // namespace sg::em
