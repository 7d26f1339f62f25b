#pragma once

#include <span>
#include <vector>

#include "runtime/inference/engine.h"
#include "runtime/scenes/region.h"

namespace sg {

/// Marginals that are an engine's latest until they are copied, and may then be mixed with others.
class Posterior {
 public:
  Posterior(const Engine& engine, int planes, double log_evidence)
      : engine_(&engine), planes_(planes), log_evidence_(log_evidence) {}

  [[nodiscard]] double log_evidence() const { return log_evidence_; }
  void scale_evidence(double nats) { log_evidence_ += nats; }
  [[nodiscard]] std::span<const float> marginal(int plane) const;

  /// How many of a region's bricks are expected to be on.
  [[nodiscard]] double expected_count(std::span<const Block> region) const;
  /// The region's most probable brick.
  [[nodiscard]] Block peak(std::span<const Block> region) const;

  /// Makes it outlast the engine's next run.
  void copy_marginals();

  /// Conditions on an event, given the posterior without it and its probability, by
  ///     P(b | event) = P(b | no event) + (P(b) - P(b | no event)) / P(event).
  /// Differences within rounding error count as none. The result's own error is kept only if it is asked for.
  void condition(const Posterior& without, double probability, bool keep_error);

  /// Adds the difference between two others, which may leave marginals outside 0..1 until clamp().
  void add_change(const Posterior& from, const Posterior& to);
  void clamp();

 private:
  const Engine* engine_;
  int planes_;
  double log_evidence_;
  std::vector<std::vector<float>> marginals_;
  std::vector<std::vector<float>> errors_;
};

}  // namespace sg
