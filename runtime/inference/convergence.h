#pragma once

#include <limits>
#include <span>

#include "runtime/inference/propagation.h"

namespace sg::bp {

/// Follows the residual from round to round, and damps the messages more whenever it stalls.
class Convergence {
 public:
  /// Returns the round's residual, scaled up by the damping so that a damped run does not stop early.
  double record(std::span<const Movement> symbols);

  [[nodiscard]] Damping damping() const;

 private:
  struct Trend {
    double mass = 0;
    double gain = 0;
    double peak = 0;  ///< Of the mass, since the last flood.
    int floods = 0;
  };

  std::vector<Trend> trends_;  ///< By symbol.
  int floods_ = 0;             ///< The most that any symbol has had.
  int level_ = 0;
  int stalled_rounds_ = 0;
  double best_ = std::numeric_limits<double>::infinity();
};

}  // namespace sg::bp
