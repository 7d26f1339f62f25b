#include "runtime/scenes/conditioner.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "runtime/scenes/outside_messages.h"

namespace sg {
namespace {

/// Each region multiplies the runs by two or three, so more than this many are conditioned on one at a time.
constexpr std::size_t most_joint_regions = 3;
constexpr int most_restarts = 2;
constexpr double true_edge_odds = 1e-4;  ///< The same in every run, and low, since differences are magnified.
/// Below this expected count, a difference of log evidences has too few digits left.
constexpr double rare = 0.1;
/// A rarer region is made this likely: enough to show in its parents' marginals, yet two bricks are seldom on at once.
constexpr double comfortable_count = 1e-3;
constexpr double least_count = 1e-25;  ///< Marginals are floats.
constexpr float strongest_tilt = 8192;
/// A rare region is as good as off with this tilt, yet its marginals still tell how fast its expected count grows.
constexpr float fade = -14;

constexpr double lobatto_node = 0.172673164646011;
/// A Gauss-Legendre rule on (0, 1): each node stands for itself and its mirror image.
struct Node {
  double at;
  double weight;
};
constexpr std::array<Node, 4> eight_point_rule{{{0.019855071751232, 0.050614268145188},
                                                {0.101666761293187, 0.111190517226687},
                                                {0.237233795041836, 0.156853322938944},
                                                {0.408282678752175, 0.181341891689181}}};

}  // namespace

Conditioner::Conditioner(Runner& runner, std::vector<Bias> fixed, std::span<const std::vector<Block>> regions,
                         InferOptions options)
    : runner_(&runner), biases_(std::move(fixed)), regions_(regions), options_(std::move(options)) {
  options_.warm_start = false;
  options_.true_edge_odds = options_.true_edge_odds.value_or(true_edge_odds);
  if (regions.size() <= most_joint_regions) return;
  Posterior plain = run();
  plain.copy_marginals();
  std::vector<float> tilts;
  for (const std::vector<Block>& region : regions)
    tilts.push_back(plain.expected_count(region) < least_count ? make_representable({}, region).nats : 0);
  messages_ = hidden_child_messages(runner, biases_, regions, tilts, options_, summary_);
  pace_.reset();
}

/// Runs are subtracted from each other, so they make the same sweeps if they can: what is still unsettled far from
/// the region then cancels, and the tolerance need be no tighter than for a single run.
Summary Conditioner::run_in_step() {
  if (pace_) {
    InferOptions paced = options_;
    paced.tolerance = 0;
    paced.max_sweeps = pace_->sweeps;
    Summary summary = runner_->run(biases_, paced);
    summary.converged = pace_->converged;
    if (summary.residual <= 2 * std::max(pace_->residual, options_.tolerance)) return summary;
    add_run(summary_, summary);
    out_of_step_ = true;
  }
  pace_ = runner_->run(biases_, options_);
  return *pace_;
}

/// If a run needed more sweeps than those before it, the work starts again at its pace.
template <class Work>
auto Conditioner::in_step(const Work& work) {
  for (int restarts = 0;; restarts++) {
    out_of_step_ = false;
    auto result = work();
    if (!out_of_step_ || restarts == most_restarts) return result;
  }
}

Posterior Conditioner::run() {
  const Summary summary = run_in_step();
  add_run(summary_, summary);
  summary_.residual = std::max(summary_.residual, summary.residual);
  summary_.converged = summary_.converged && summary.converged;
  return {runner_->engine(), static_cast<int>(runner_->model().planes.size()), summary.log_evidence};
}

Conditioner::Tilted Conditioner::solve_tilted(Regions given, std::span<const Block> region, float nats) {
  const std::size_t depth = biases_.size();
  if (nats != 0) biases_.push_back({region, nats});
  try {
    Posterior posterior = solve(given);
    biases_.resize(depth);
    const double count = posterior.expected_count(region);
    return {std::move(posterior), count, nats};
  } catch (...) {
    biases_.resize(depth);
    throw;
  }
}

/// Bisects for a tilt at which the region's marginals no longer underflow, but are still small.
Conditioner::Tilted Conditioner::make_representable(Regions given, std::span<const Block> region) {
  float low = 0;
  float high = strongest_tilt;
  if (solve_tilted(given, region, high).count == 0)
    throw ImpossibleEvidence("a given region has no brick that can be on");
  while (high - low > 1e-2F) {
    Tilted tilted = solve_tilted(given, region, (low + high) / 2);
    if (tilted.count >= least_count && tilted.count < comfortable_count) return tilted;
    (tilted.count < least_count ? low : high) = tilted.nats;
  }
  return solve_tilted(given, region, high);
}

/// A tilt multiplies a scene's weight once for each of the region's bricks that is on. So if the expected count grows
/// in proportion, scenes with several are negligible, and the tilt leaves the conditional posterior as it was.
Conditioner::Tilted Conditioner::make_less_rare(Regions given, std::span<const Block> region) {
  Tilted plain = solve_tilted(given, region, 0);
  if (plain.count < least_count) plain = make_representable(given, region);
  plain.posterior.copy_marginals();
  if (plain.count > comfortable_count / 10) return plain;
  Tilted tilted =
      solve_tilted(given, region, plain.nats + static_cast<float>(std::log(comfortable_count / plain.count)));
  if (std::abs((tilted.count / comfortable_count) - 1) > 0.01) return plain;
  tilted.posterior.copy_marginals();
  return tilted;
}

/// With the likelihood ratios of the region's bricks multiplied by t, d(log evidence)/dt is their expected count over
/// t. Its integral from 0 to 1 is the difference of log evidences, to the marginals' relative precision.
Conditioner::Split Conditioner::split_rare(Regions given, std::span<const Block> region, double count) {
  const double allowed = std::max(1e-3, 4 * options_.tolerance);
  Tilted faded = solve_tilted(given, region, fade);
  // The odds against none on: of just one, and of two if there are never more.
  const double one = faded.count / std::exp(double{fade});
  const double two = ((count * (1 + one)) - one) / (2 - count);
  if (std::abs(two) <= allowed * one) return {(one + two) / (1 + one + two), std::move(faded.posterior)};

  faded.posterior.copy_marginals();
  const auto slope = [&](double t) { return solve_tilted(given, region, static_cast<float>(std::log(t))).count / t; };
  const double ends = (one + count) / 2;
  const double middle = slope(0.5);
  double integral = ends;
  const auto is_settled_by = [&](double better) {
    return std::abs(better - std::exchange(integral, better)) <= allowed * better;
  };
  // Lobatto's rules of three and five points each use the values so far.
  if (!is_settled_by((ends + (2 * middle)) / 3) &&
      !is_settled_by(((18 * ends) + (64 * middle) + (49 * (slope(lobatto_node) + slope(1 - lobatto_node)))) / 180)) {
    integral = 0;
    for (const Node& node : eight_point_rule) integral += node.weight * (slope(node.at) + slope(1 - node.at));
  }
  return {-std::expm1(-integral), std::move(faded.posterior)};
}

Conditioner::Split Conditioner::split(Regions given, std::span<const Block> region, const Tilted& whole) {
  if (whole.count < rare && whole.nats == 0) return split_rare(given, region, whole.count);
  try {
    Posterior without = solve_tilted(given, region, -std::numeric_limits<float>::infinity()).posterior;
    const double off = without.log_evidence() - whole.posterior.log_evidence();
    return {whole.count < rare ? whole.count : -std::expm1(off), std::move(without)};
  } catch (const ImpossibleEvidence&) {
    return {1, std::nullopt};
  }
}

Posterior Conditioner::solve(Regions given) {
  if (given.empty()) return run();
  if (given.size() > most_joint_regions) return solve_one_at_a_time();
  const std::span<const Block> region = given.front();
  Tilted whole = make_less_rare(given.subspan(1), region);
  Posterior& posterior = whole.posterior;
  const Block peak = posterior.peak(region);
  const double least = posterior.marginal(peak.plane)[peak.grid.index(peak.low)];
  if (const auto [probability, without] = split(given.subspan(1), region, whole); without)
    posterior.condition(*without, std::clamp(probability, least, std::min(whole.count, 1.0)),
                        given.size() < regions_.size() && messages_.empty());
  posterior.scale_evidence(-whole.nats);
  return std::move(posterior);
}

/// Hidden children stand in for all the regions. Then each in turn gives way to the true condition, and the changes
/// add up. That is exact where the regions do not bear on each other, and right to first order where they do.
Posterior Conditioner::solve_one_at_a_time() {
  const std::size_t first = biases_.size();
  for (std::size_t i = 0; i < regions_.size(); i++) biases_.push_back({.blocks = regions_[i], .each = messages_[i]});
  Posterior base = run();
  base.copy_marginals();
  Posterior total = base;
  for (std::size_t i = 0; i < regions_.size(); i++) {
    const Bias stand_in = std::exchange(biases_[first + i], {});
    total.add_change(base, solve(regions_.subspan(i, 1)));
    biases_[first + i] = stand_in;
  }
  biases_.resize(first);
  total.clamp();
  return total;
}

Posterior Conditioner::posterior() {
  return in_step([&] { return solve(regions_); });
}

double Conditioner::probability_of(std::span<const Block> region) {
  return in_step([&] {
    const Tilted whole = solve_tilted(regions_, region, 0);
    if (whole.count < least_count) return whole.count;
    return std::max(0.0, split(regions_, region, whole).probability);
  });
}

}  // namespace sg
