#include "runtime/inference/solver.h"

#include <cmath>
#include <utility>

#include "runtime/inference/convergence.h"
#include "runtime/inference/evidence.h"
#include "runtime/inference/float_range.h"

namespace sg::bp {
namespace {

// In log odds. A brick this certain changes no marginal by more than 1e-6 if it is made quite certain.
constexpr double certain_in_float = 14;
// Far above any evidence, and far below the wide type's cap.
constexpr double certain_in_wide = 1e5;

}  // namespace

Solver::Solver(const Model& model, const Schedule& schedule, const Extent& extent, Numbers numbers,
               MemoryBudget& budget, Workers& workers)
    : workspace_{&model, &schedule, numbers, budget}, workers_(workers), layers_(schedule.layers.size()) {
  for (const Schedule::Group& group : schedule.groups)
    workspace_.tilings.push_back(make_tiling(grid_of(model.planes[group.planes[0]], extent), group));
  workspace_.ones = workspace_.arena.allocate(vector_bytes(numbers));
  fill(numbers, workspace_.ones, lanes, workspace_.number(1));
  for (const Schedule::Node& node : schedule.nodes)
    workspace_.planes.emplace_back(node, workspace_.tilings[node.group], numbers, workspace_.arena);
  groups_.reserve(schedule.groups.size());
  for (int group = 0; group < std::ssize(schedule.groups); group++) groups_.emplace_back(workspace_, group);

  for (std::size_t index = 0; index < layers_.size(); index++)
    for (const int group : schedule.layers[index].groups) {
      Layer& layer = layers_[index];
      for (Word block = 0; block < workspace_.tilings[group].blocks; block++) {
        all_blocks_.push_back({group, block});
        layer.blocks.push_back({group, block});
      }
      for (const int plane : schedule.groups[group].planes) layer.has_outflow |= schedule.nodes[plane].has_outflow();
    }
  workspace_.arena.populate(workers);
}

template <class Work>
void Solver::for_each(const std::vector<BlockOf>& blocks, const Work& work) {
  const auto task = [&](std::size_t i) { work(groups_[blocks[i].index], blocks[i].block); };
  workers_.run(blocks.size(), std::cref(task));
}

void Solver::bind(const Model& model, const Schedule& schedule, KernelSet kernels) {
  workspace_.model = &model;
  workspace_.schedule = &schedule;
  workspace_.link_kernels = kernels.links;
  kernels_ = std::move(kernels);
  tables_current_ = false;
}

void Solver::write_tables() {
  std::vector<PlanePorts> ports;
  ports.reserve(workspace_.planes.size());
  for (const PlaneArrays& arrays : workspace_.planes) ports.push_back(arrays.addresses(workspace_.ones));
  for (std::size_t group = 0; group < groups_.size(); group++) groups_[group].bind(kernels_.sweeps[group], ports);
  stages_.clear();
  stencils_.clear();
  true_edges_ = std::make_unique<Arena>(workspace_.budget, "the true edges of the wide slots");
  for (int stage = 0; stage < std::ssize(workspace_.schedule->stages); stage++)
    stages_.emplace_back(workspace_, stage, stencils_, *true_edges_);
  tables_current_ = true;
}

void Solver::load(const Evidence& evidence) {
  std::vector<BlockOf> blocks;
  for (int plane = 0; plane < std::ssize(evidence); plane++) {
    PlaneArrays& arrays = workspace_.planes[plane];
    const bool observed = !evidence[plane].empty();
    if (std::exchange(arrays.observed, observed) != observed) tables_current_ = false;
    if (!observed) continue;
    const Tiling& tiling = workspace_.tiling(plane);
    if (arrays.likelihood == nullptr)
      arrays.likelihood = workspace_.arena.allocate(workspace_.bytes(tiling.port_numbers()));
    for (Word block = 0; block < tiling.blocks; block++) blocks.push_back({plane, block});
  }
  std::vector<LoadedEvidence> loaded(blocks.size());
  workers_.run(blocks.size(), [&](std::size_t i) {
    loaded[i] = load_evidence(workspace_, blocks[i].index, evidence[blocks[i].index], blocks[i].block);
  });
  log_correction_ = 0;
  largest_evidence_.assign(evidence.size(), 0);
  for (std::size_t i = 0; i < blocks.size(); i++) {
    log_correction_ += loaded[i].log_correction;
    largest_evidence_[blocks[i].index] = std::max(largest_evidence_[blocks[i].index], loaded[i].largest);
  }
}

void Solver::reset() {
  for_each(all_blocks_, [](Group& group, Word block) { group.reset(block); });
  for (Stage& stage : stages_) stage.reset();
}

void Solver::set_damping(Damping damping) {
  if (damping.between_cells && damping != damping_) {
    for (Group& group : groups_) group.prepare_damping(damping);
    for_each(all_blocks_, [](Group& group, Word block) { group.forget_damping(block); });
  }
  damping_ = damping;
}

/// Tiles always sweep there and back. A flat group has no direction, so there the pass only says whether to measure.
void Solver::sweep_layer(Layer& layer, bool measure) {
  for_each(layer.blocks, [&](Group& group, Word block) {
    const bool tiled = !group.tiling().flat;
    group.take_inputs(block);
    if (tiled || !measure) group.sweep(block, SweepPass::Forward, damping_);
    if (tiled || measure) group.sweep(block, SweepPass::Backward, damping_);
    group.give_outputs(block);
  });
  // The blocks swept last are still in the cache.
  std::ranges::reverse(layer.blocks);
  layer.stale = false;
  layer.measured |= measure;
  if (!layer.has_outflow) return;
  for (std::size_t stage = 0; stage < stages_.size(); stage++)
    for (const int child : workspace_.schedule->stages[stage].child_layers)
      if (&layers_[child] == &layer) stale_stages_[stage] = true;
}

void Solver::send_up(int layer, int stage) {
  if (!stale_stages_[stage]) return;
  stages_[stage].up(workers_);
  stale_stages_[stage] = false;
  layers_[layer].stale = true;
}

/// λ goes all the way up; then π comes down one slot at a time, each slot's λ being refreshed before the next.
/// Updating a rule's slots together would let rival parents take and drop the same children for ever.
void Solver::round(double true_edge_odds) {
  const Schedule& schedule = *workspace_.schedule;
  for (int index = static_cast<int>(layers_.size()) - 1; index >= 0; index--) {
    Layer& layer = layers_[index];
    layer.measured = false;
    for (const int stage : schedule.layers[index].stages) send_up(index, stage);
    if (layer.has_outflow && layer.stale) sweep_layer(layer, false);
  }
  for (int index = 0; index < std::ssize(layers_); index++) {
    Layer& layer = layers_[index];
    for (const int stage : schedule.layers[index].stages) {
      sweep_layer(layer, !layer.measured);
      stages_[stage].down(workers_, true_edge_odds, damping_);
      const std::vector<int>& children = schedule.stages[stage].child_layers;
      for (const int child : children) layers_[child].stale = true;
      for (std::size_t other = 0; other < stages_.size(); other++)
        if (std::ranges::find_first_of(schedule.stages[other].child_layers, children) !=
            schedule.stages[other].child_layers.end())
          stale_stages_[other] = true;
      stale_stages_[stage] = true;
      send_up(index, stage);
    }
    if (!layer.measured) sweep_layer(layer, true);
  }
}

Audit Solver::read_out(bool count) {
  for_each(all_blocks_, [&](Group& group, Word block) {
    group.take_inputs(block);
    group.sweep(block, count ? SweepPass::Count : SweepPass::Readout, damping_);
    group.give_outputs(block);
    group.give_marginals(block);
  });
  Audit audit{.log_evidence = log_correction_};
  for (const Group& group : groups_) group.collect(audit);
  for (const Stage& stage : stages_) audit.log_evidence += stage.log_evidence(workers_);
  counts_.planes.assign(count ? workspace_.planes.size() : 0, {});
  if (!count) return audit;
  for (const Group& group : groups_) group.collect(counts_);
  for (Stage& stage : stages_) stage.count(workers_, counts_);
  return audit;
}

bool Solver::trusted(const Audit& audit) const {
  if (workers_.overflowed() || audit.weakest_certainty < certain_in_float) return false;
  return !workers_.underflowed() || underflow_is_harmless(*workspace_.model, *workspace_.schedule, workspace_.numbers,
                                                          audit.strongest_message, largest_evidence_);
}

std::optional<Summary> Solver::run(const Evidence& evidence, const InferOptions& options, double true_edge_odds) {
  const bool narrow = workspace_.numbers != Numbers::Wide;
  Summary summary{.residual = 1, .wide_numbers = workspace_.numbers != Numbers::Float};
  const bool warm = std::exchange(warm_, false) && options.warm_start && options.max_sweeps > 1;
  if (!warm) workers_.clear_range();
  load(evidence);
  if (!tables_current_) write_tables();
  damping_ = {};
  stale_stages_.assign(stages_.size(), true);
  for (Layer& layer : layers_) layer.stale = true;
  if (warm) {
    // The read-out went forwards.
    for_each(all_blocks_, [&](Group& group, Word block) {
      if (!group.tiling().flat) group.sweep(block, SweepPass::Backward, damping_);
    });
    summary.sweeps++;
  } else {
    reset();
  }

  Convergence convergence;
  std::vector<Movement> movements(workspace_.model->symbols.size());
  while (!summary.converged && summary.sweeps + 3 <= options.max_sweeps) {
    set_damping(convergence.damping());
    round(true_edge_odds);
    if (narrow && workers_.overflowed()) return std::nullopt;
    std::ranges::fill(movements, Movement{});
    for (Group& group : groups_) group.collect(movements);
    summary.sweeps += 2;
    summary.residual = convergence.record(movements);
    summary.converged = summary.residual <= options.tolerance;
    if (options.progress && !options.progress(summary)) throw Cancelled();
  }

  const Audit audit = read_out(options.counts);
  summary.sweeps++;
  summary.log_evidence = audit.log_evidence;
  if (narrow && !trusted(audit)) return std::nullopt;
  if (!narrow && audit.weakest_certainty < certain_in_wide && summary.converged)
    throw ImpossibleEvidence(
        "the evidence is impossible: no scene of the grammar has all the forced bricks as they are given");
  warm_ = true;
  return summary;
}

std::span<const float> Solver::marginal(int plane) const {
  return {reinterpret_cast<const float*>(workspace_.planes[plane].belief.raster),
          static_cast<std::size_t>(workspace_.grid(plane).count())};
}

std::optional<Brick> Solver::likeliest_parent(const Brick& brick) const {
  const Schedule& schedule = *workspace_.schedule;
  const Schedule::Node& node = schedule.nodes[brick.plane];
  const PlaneArrays& arrays = workspace_.planes[brick.plane];
  const Numbers numbers = workspace_.numbers;
  std::size_t source = 0;  // As the read-out numbers them.
  if (arrays.source != nullptr) {
    source = static_cast<std::size_t>(
        reinterpret_cast<const float*>(arrays.source)[workspace_.tiling(brick.plane).port_index(brick.index)]);
  } else {
    const Word root = root_odds(workspace_.model->planes[brick.plane], numbers);
    double strongest = log_at(numbers, reinterpret_cast<const std::byte*>(&root));
    for (std::size_t i = 0; i < arrays.inflows.size(); i++)
      for (const Port& port : {arrays.inflows[i].largest, arrays.inflows[i].rest})
        if (const double inflow = log_at(numbers, port.raster + workspace_.bytes(brick.index)); inflow > strongest) {
          strongest = inflow;
          source = i + 1;
        }
  }
  if (source == 0) return std::nullopt;
  if (source > node.edges_in.size())
    return stages_[node.stages_in[source - 1 - node.edges_in.size()]].strongest_claim(brick).parent;
  const Schedule::Edge& edge = schedule.edges[node.edges_in[source - 1]];
  const Grid& grid = workspace_.grid(brick.plane);
  const Word parent = brick.index - grid.index(edge.offset);
  if (edge.role == Schedule::Edge::Role::Message) return Brick{edge.parent, parent};
  const int strongest = std::ranges::max(schedule.pools[edge.pool].edges, {},
                                         [&](int pooled) { return groups_[node.group].local_message(pooled, parent); });
  return Brick{schedule.edges[strongest].parent, parent};
}

}  // namespace sg::bp
