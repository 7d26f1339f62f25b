#include "runtime/scenes/conditioner.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "runtime/scenes/outside_messages.h"

namespace sg {
namespace {

constexpr double tight_tolerance = 1e-5;
/// Below this expected count, a difference of log evidences has too few digits left.
constexpr double rare = 0.1;
/// A rarer region is made this likely: enough to show in its parents' marginals, yet two bricks are seldom on at once.
constexpr double comfortable_count = 1e-3;
constexpr double least_count = 1e-25;  ///< Marginals are floats.
constexpr float strongest_tilt = 16384;

/// Gauss-Legendre rules on (0, 1): each node stands for itself and its mirror image.
struct Node {
  double at;
  double weight;
};
constexpr double two_point_node = 0.211324865405187;
constexpr std::array<Node, 4> eight_point_rule{{{0.019855071751232, 0.050614268145188},
                                                {0.101666761293187, 0.111190517226687},
                                                {0.237233795041836, 0.156853322938944},
                                                {0.408282678752175, 0.181341891689181}}};

}  // namespace

Conditioner::Conditioner(Runner& runner, std::vector<Bias> fixed, std::span<const std::vector<Block>> regions,
                         const InferOptions& options)
    : runner_(&runner),
      biases_(std::move(fixed)),
      regions_(regions),
      options_(options),
      wanted_tolerance_(options.tolerance) {
  options_.warm_start = false;
  if (regions.size() <= most_exact_regions) options_.tolerance = std::min(options.tolerance, tight_tolerance);
}

/// Runs are subtracted from each other, so they make the same sweeps if they can: what is still unsettled far from
/// the region then cancels.
Summary Conditioner::run_in_step() {
  if (pace_) {
    InferOptions in_step = options_;
    in_step.tolerance = 0;
    in_step.max_sweeps = pace_->sweeps;
    const double allowed = std::max(2 * pace_->residual, std::min(10 * options_.tolerance, wanted_tolerance_));
    Summary summary = runner_->run(biases_, in_step);
    summary.converged = pace_->converged;
    if (summary.residual <= allowed) return summary;
    add_run(summary_, summary);
  }
  pace_ = runner_->run(biases_, options_);
  return *pace_;
}

Posterior Conditioner::run() {
  const Summary summary = regions_.size() > most_exact_regions
                              ? run_with_hidden_children(*runner_, biases_, regions_, options_)
                              : run_in_step();
  add_run(summary_, summary);
  summary_.residual = std::max(summary_.residual, summary.residual);
  summary_.converged = summary_.converged && (summary.converged || summary.residual <= wanted_tolerance_);
  return {runner_->engine(), static_cast<int>(runner_->model().planes.size()), summary.log_evidence};
}

Conditioner::Tilted Conditioner::solve_tilted(std::size_t first, std::span<const Block> region, float nats) {
  const std::size_t depth = biases_.size();
  if (nats != 0) biases_.push_back({region, nats});
  try {
    Posterior posterior = solve(first);
    biases_.resize(depth);
    const double count = posterior.expected_count(region);
    return {std::move(posterior), count, nats};
  } catch (...) {
    biases_.resize(depth);
    throw;
  }
}

std::optional<Posterior> Conditioner::solve_without(std::size_t first, std::span<const Block> region) {
  try {
    return solve_tilted(first, region, -std::numeric_limits<float>::infinity()).posterior;
  } catch (const ImpossibleEvidence&) {
    return std::nullopt;
  }
}

/// Bisects for a tilt at which the region's marginals no longer underflow, but are still small.
Conditioner::Tilted Conditioner::make_representable(std::size_t first, std::span<const Block> region) {
  float low = 0;
  float high = strongest_tilt;
  if (solve_tilted(first, region, high).count == 0)
    throw ImpossibleEvidence("a given region has no brick that can be on");
  while (high - low > 1e-2F) {
    Tilted tilted = solve_tilted(first, region, (low + high) / 2);
    if (tilted.count >= least_count && tilted.count < comfortable_count) return tilted;
    (tilted.count < least_count ? low : high) = tilted.nats;
  }
  return solve_tilted(first, region, high);
}

/// A tilt multiplies a scene's weight once for each of the region's bricks that is on. So if the expected count grows
/// in proportion, scenes with several are negligible, and the tilt leaves the conditional posterior as it was.
Conditioner::Tilted Conditioner::make_less_rare(std::size_t first, std::span<const Block> region) {
  Tilted plain = solve_tilted(first, region, 0);
  if (plain.count < least_count) plain = make_representable(first, region);
  plain.posterior.copy_marginals();
  if (plain.count > comfortable_count / 10) return plain;
  Tilted tilted =
      solve_tilted(first, region, plain.nats + static_cast<float>(std::log(comfortable_count / plain.count)));
  if (std::abs((tilted.count / comfortable_count) - 1) > 0.01) return plain;
  tilted.posterior.copy_marginals();
  return tilted;
}

/// With the likelihood ratios of the region's bricks multiplied by t, d(log evidence)/dt is their expected count over
/// t. Its integral from 0 to 1 is the difference of log evidences, to the marginals' relative precision.
double Conditioner::rare_probability(std::size_t first, std::span<const Block> region, double count) {
  if (count < least_count) return count;
  const auto slope = [&](double t) { return solve_tilted(first, region, static_cast<float>(std::log(t))).count / t; };
  const double early = slope(two_point_node);
  const double late = slope(1 - two_point_node);
  const double end_if_straight = late + ((late - early) * two_point_node / (1 - (2 * two_point_node)));
  if (std::abs(end_if_straight - count) < 3e-3 * count) return -std::expm1(-(early + late) / 2);
  double integral = 0;
  for (const Node& node : eight_point_rule) integral += node.weight * (slope(node.at) + slope(1 - node.at));
  return -std::expm1(-integral);
}

Posterior Conditioner::solve(std::size_t first) {
  if (first == regions_.size() || regions_.size() > most_exact_regions) return run();
  const std::span<const Block> region = regions_[first];
  auto [posterior, count, nats] = make_less_rare(first + 1, region);
  const Block peak = posterior.peak(region);
  const double least = posterior.marginal(peak.plane)[peak.grid.index(peak.low)];
  double probability = count;
  if (count < rare && nats == 0) probability = rare_probability(first + 1, region, count);
  if (const std::optional<Posterior> without = solve_without(first + 1, region)) {
    if (count >= rare) probability = -std::expm1(without->log_evidence() - posterior.log_evidence());
    posterior.condition(*without, std::clamp(probability, least, std::min(count, 1.0)), first > 0);
  }
  posterior.scale_evidence(-nats);
  posterior.witnesses.push_back(peak);
  return std::move(posterior);
}

Posterior Conditioner::posterior() { return solve(0); }

double Conditioner::probability_of(std::span<const Block> region) {
  const Tilted plain = solve_tilted(0, region, 0);
  if (plain.count < rare) return rare_probability(0, region, plain.count);
  const std::optional<Posterior> without = solve_without(0, region);
  return without ? std::max(0.0, -std::expm1(without->log_evidence() - plain.posterior.log_evidence())) : 1;
}

}  // namespace sg
