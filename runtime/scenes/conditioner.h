#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runtime/scenes/posterior.h"
#include "runtime/scenes/runner.h"

namespace sg {

/// Conditions on "at least one brick of a region is on" without taking its bricks as independent: the posterior is
/// what remains of the plain one when the part with the whole region off is taken away.
class Conditioner {
 public:
  using Regions = std::span<const std::vector<Block>>;

  /// `fixed` holds in every run, and at least one brick of each of `regions` is on. Throws ImpossibleEvidence.
  Conditioner(Runner& runner, std::vector<Bias> fixed, Regions regions, InferOptions options);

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

  /// A region's chance of having a brick on, and the posterior with none on if that is possible.
  struct Split {
    double probability = 0;
    std::optional<Posterior> without;
  };

  template <class Work>
  auto in_step(const Work& work);
  Summary run_in_step();
  Posterior run();
  /// Throws ImpossibleEvidence.
  Posterior solve(Regions given);
  Posterior solve_one_at_a_time();
  Tilted solve_tilted(Regions given, std::span<const Block> region, float nats);
  Tilted make_representable(Regions given, std::span<const Block> region);
  Tilted make_less_rare(Regions given, std::span<const Block> region);
  Split split(Regions given, std::span<const Block> region, const Tilted& whole);
  Split split_rare(Regions given, std::span<const Block> region, double count);

  Runner* runner_;
  std::vector<Bias> biases_;
  Regions regions_;
  InferOptions options_;
  std::vector<std::vector<float>> messages_;  ///< From each region's hidden child, if there are many regions.
  std::optional<Summary> pace_;               ///< The last run that chose its own number of sweeps.
  bool out_of_step_ = false;
  Summary summary_{.converged = true};
};

}  // namespace sg
