#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runtime/scenes/posterior.h"
#include "runtime/scenes/runner.h"

namespace sg {

/// Each region given in part multiplies the runs by about four, so more than this many get hidden children instead.
inline constexpr std::size_t most_exact_regions = 3;

/// Conditions on "at least one brick of a region is on" without taking its bricks as independent: the posterior is
/// what remains of the plain one when the part with the whole region off is taken away.
class Conditioner {
 public:
  /// `fixed` holds in every run, and at least one brick of each of `regions` is on.
  Conditioner(Runner& runner, std::vector<Bias> fixed, std::span<const std::vector<Block>> regions,
              const InferOptions& options);

  /// Throws ImpossibleEvidence.
  Posterior posterior();

  /// The probability that at least one brick of a further region is on.
  double probability_of(std::span<const Block> region);

  /// Of all runs so far.
  [[nodiscard]] const Summary& summary() const { return summary_; }

 private:
  /// A posterior in which a region's bricks have had some nats added.
  struct Tilted {
    Posterior posterior;
    double count = 0;  ///< Expected, in the region.
    float nats = 0;
  };

  Summary run_in_step();
  Posterior run();
  /// Conditioned on the regions from `first` on. Throws ImpossibleEvidence.
  Posterior solve(std::size_t first);
  Tilted solve_tilted(std::size_t first, std::span<const Block> region, float nats);
  std::optional<Posterior> solve_without(std::size_t first, std::span<const Block> region);
  Tilted make_representable(std::size_t first, std::span<const Block> region);
  Tilted make_less_rare(std::size_t first, std::span<const Block> region);
  double rare_probability(std::size_t first, std::span<const Block> region, double count);

  Runner* runner_;
  std::vector<Bias> biases_;
  std::span<const std::vector<Block>> regions_;
  InferOptions options_;
  double wanted_tolerance_;
  std::optional<Summary> pace_;  ///< The last run that chose its own number of sweeps.
  Summary summary_{.converged = true};
};

}  // namespace sg
