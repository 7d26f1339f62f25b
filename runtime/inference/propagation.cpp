#include "runtime/inference/propagation.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "runtime/inference/cell_program.h"
#include "runtime/inference/convergence.h"
#include "runtime/inference/float_range.h"

namespace sg::bp {
namespace {

// In log odds. A brick this certain changes no marginal by more than 1e-6 if it is made quite certain.
constexpr double certain_in_float = 14;
// Far above any evidence, and far below the wide type's cap.
constexpr double certain_in_wide = 1e5;
// Sweeps. Around a loop, the messages of contradictory evidence may never settle.
constexpr int fair_trial = 200;

}  // namespace

void Propagation::bind(const Model& model, const Schedule& schedule, bool counting) {
  model_ = &model;
  schedule_ = &schedule;
  layers_.assign(schedule.layers.size(), {});
  for (std::size_t index = 0; index < layers_.size(); index++)
    for (const int group : schedule.layers[index].groups)
      for (const int plane : schedule.groups[group].planes)
        layers_[index].has_outflow |= schedule.nodes[plane].has_outflow();
  fetch_kernels(model, schedule, counting);
}

void Propagation::sweep_layer(int index, bool measure) {
  sweep(index, measure);
  Layer& layer = layers_[index];
  layer.stale = false;
  layer.measured |= measure;
  if (!layer.has_outflow) return;
  for (std::size_t stage = 0; stage < stale_stages_.size(); stage++)
    for (const int child : schedule_->stages[stage].child_layers)
      if (child == index) stale_stages_[stage] = true;
}

void Propagation::send_up(int layer, int stage) {
  if (!stale_stages_[stage]) return;
  send_lambda(stage);
  stale_stages_[stage] = false;
  layers_[layer].stale = true;
}

/// λ goes all the way up; then π comes down one slot at a time, each slot's λ being refreshed before the next.
/// Updating a rule's slots together would let rival parents take and drop the same children for ever.
void Propagation::round(double true_edge_odds) {
  const Schedule& schedule = *schedule_;
  for (int index = static_cast<int>(layers_.size()) - 1; index >= 0; index--) {
    Layer& layer = layers_[index];
    layer.measured = false;
    for (const int stage : schedule.layers[index].stages) send_up(index, stage);
    if (layer.has_outflow && layer.stale) sweep_layer(index, false);
  }
  for (int index = 0; index < std::ssize(layers_); index++) {
    Layer& layer = layers_[index];
    for (const int stage : schedule.layers[index].stages) {
      sweep_layer(index, !layer.measured);
      send_pi(stage, true_edge_odds);
      const std::vector<int>& children = schedule.stages[stage].child_layers;
      for (const int child : children) layers_[child].stale = true;
      for (std::size_t other = 0; other < schedule.stages.size(); other++)
        if (std::ranges::find_first_of(schedule.stages[other].child_layers, children) !=
            schedule.stages[other].child_layers.end())
          stale_stages_[other] = true;
      stale_stages_[stage] = true;
      send_up(index, stage);
    }
    if (!layer.measured) sweep_layer(index, true);
  }
}

/// A child with no root and no π yet would answer certain evidence with a boundless λ, which a loop takes for ever to
/// work off. So then the prior comes down first.
void Propagation::start() {
  reset();
  const auto rootless = [&](const Plane& plane) {
    return plane.root == 0 && !schedule_->nodes[&plane - model_->planes.data()].stages_in.empty();
  };
  if (std::ranges::none_of(model_->planes, rootless)) return;
  for (int index = 0; index < std::ssize(layers_); index++)
    for (const int stage : schedule_->layers[index].stages) {
      sweep_layer(index, false);
      send_pi(stage, std::numeric_limits<double>::infinity());
    }
  for (Layer& layer : layers_) layer.stale = true;
}

bool Propagation::trusted(const Audit& audit, std::span<const LoadedEvidence> planes) const {
  if (overflowed() || audit.weakest_certainty < certain_in_float) return false;
  if (!may_have_underflowed()) return true;
  std::vector<double> largest(planes.size());
  std::ranges::transform(planes, largest.begin(), &LoadedEvidence::largest);
  return underflow_is_harmless(*model_, *schedule_, numbers_, audit.strongest_message, largest);
}

std::optional<Summary> Propagation::run(const Evidence& evidence, const InferOptions& options, double true_edge_odds) {
  const bool narrow = numbers_ != Numbers::Wide;
  Summary summary{.residual = 1, .wide_numbers = numbers_ != Numbers::Float};
  const bool warm = std::exchange(warm_, false) && options.warm_start && options.max_sweeps > 1;
  const std::vector<LoadedEvidence> planes = load(evidence, warm);
  if (narrow && !trusted({}, planes)) return std::nullopt;
  set_damping({});
  stale_stages_.assign(schedule_->stages.size(), true);
  for (Layer& layer : layers_) layer.stale = true;
  if (warm)
    summary.sweeps += resume();
  else
    start();

  Convergence convergence;
  std::vector<Movement> movements(model_->symbols.size());
  while (!summary.converged && summary.sweeps + 3 <= options.max_sweeps) {
    set_damping(convergence.damping());
    round(true_edge_odds);
    std::ranges::fill(movements, Movement{});
    collect(movements);
    if (narrow && overflowed()) return std::nullopt;
    summary.sweeps += 2;
    summary.residual = convergence.record(movements);
    summary.converged = summary.residual <= options.tolerance;
    if (options.progress && !options.progress(summary)) throw Cancelled();
  }

  counts_.planes.assign(options.counts ? planes.size() : 0, {});
  const Audit audit = read_out(options.counts ? &counts_ : nullptr);
  summary.sweeps++;
  summary.log_evidence = audit.log_evidence;
  for (const LoadedEvidence& plane : planes) summary.log_evidence += plane.log_correction;
  if (narrow && !trusted(audit, planes)) return std::nullopt;
  if (!narrow && audit.weakest_certainty < certain_in_wide && (summary.converged || summary.sweeps >= fair_trial))
    throw ImpossibleEvidence(
        summary.converged
            ? "the evidence is impossible: no scene of the grammar has all the forced bricks as they are given"
            : "the evidence seems impossible: inference did not settle, and found no scene with all the forced bricks "
              "as they are given");
  warm_ = true;
  return summary;
}

std::optional<Brick> Propagation::likeliest_parent(const Brick& brick) {
  const Schedule::Node& node = schedule_->nodes[brick.plane];
  std::size_t number = 0;  // As the read-out numbers the parents.
  if (!node.edges_in.empty()) {
    number = source(brick);
  } else {
    const Word root = root_odds(model_->planes[brick.plane], numbers_);
    double strongest = log_at(numbers_, reinterpret_cast<const std::byte*>(&root));
    for (std::size_t i = 0; i < node.stages_in.size(); i++)
      if (const double inflow = log_inflow(brick, i); inflow > strongest) {
        strongest = inflow;
        number = i + 1;
      }
  }
  if (number == 0) return std::nullopt;
  if (number > node.edges_in.size()) return strongest_claim(node.stages_in[number - 1 - node.edges_in.size()], brick);
  const Schedule::Edge& edge = schedule_->edges[node.edges_in[number - 1]];
  const Word parent = brick.index - grid(brick.plane).index(edge.offset);
  return Brick{parent_plane(edge, parent), parent};
}

}  // namespace sg::bp
