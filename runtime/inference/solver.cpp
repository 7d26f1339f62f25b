#include "runtime/inference/solver.h"

#include <algorithm>
#include <utility>

#include "runtime/inference/evidence.h"

namespace sg::bp {

Solver::Solver(const Model& model, const Schedule& schedule, const Extent& extent, Numbers numbers,
               MemoryBudget& budget, Workers& workers, KernelSource& source)
    : Propagation(numbers),
      workspace_{&model, &schedule, numbers, budget},
      workers_(workers),
      source_(source),
      layers_(schedule.layers.size()) {
  for (const Schedule::Group& group : schedule.groups)
    workspace_.tilings.push_back(make_tiling(grid_of(model.planes[group.planes[0]], extent), group));
  workspace_.ones = workspace_.arena.allocate(vector_bytes(numbers));
  fill(numbers, workspace_.ones, lanes, workspace_.number(1));
  for (const Schedule::Node& node : schedule.nodes)
    workspace_.planes.emplace_back(node, workspace_.tilings[node.group], numbers, workspace_.arena);
  groups_.reserve(schedule.groups.size());
  for (int group = 0; group < std::ssize(schedule.groups); group++) groups_.emplace_back(workspace_, group);

  for (std::size_t index = 0; index < layers_.size(); index++)
    for (const int group : schedule.layers[index].groups)
      for (Word block = 0; block < workspace_.tilings[group].blocks; block++) {
        all_blocks_.push_back({group, block});
        layers_[index].push_back({group, block});
      }
  workspace_.arena.populate(workers);
}

template <class Work>
void Solver::for_each(const std::vector<BlockOf>& blocks, const Work& work) {
  const auto task = [&](std::size_t i) { work(groups_[blocks[i].index], blocks[i].block); };
  workers_.run(blocks.size(), std::cref(task));
}

void Solver::fetch_kernels(const Model& model, const Schedule& schedule, bool counting) {
  workspace_.model = &model;
  workspace_.schedule = &schedule;
  tables_current_ = false;
  const Numbers numbers = workspace_.numbers;
  const std::vector<Record> programs = cell_programs(model, schedule, numbers);
  kernels_.assign(programs.size(), {});
  workers_.run(sweep_passes + 1, [&](std::size_t pass) {
    if (pass == sweep_passes) {
      if (!schedule.links.empty()) workspace_.link_kernels = source_.link_kernels(numbers);
      return;
    }
    if (static_cast<SweepPass>(pass) == SweepPass::Count && !counting) return;
    std::vector<SweepKernel> found = source_.sweep_kernels(programs, static_cast<SweepPass>(pass), numbers);
    for (std::size_t group = 0; group < found.size(); group++) kernels_[group][pass] = std::move(found[group]);
  });
}

void Solver::write_tables() {
  std::vector<PlanePorts> ports;
  ports.reserve(workspace_.planes.size());
  for (const PlaneArrays& arrays : workspace_.planes) ports.push_back(arrays.addresses(workspace_.ones));
  for (std::size_t group = 0; group < groups_.size(); group++) groups_[group].bind(kernels_[group], ports);
  stages_.clear();
  stencils_.clear();
  true_edges_ = std::make_unique<Arena>(workspace_.budget, "the true edges of the wide slots");
  for (int stage = 0; stage < std::ssize(workspace_.schedule->stages); stage++)
    stages_.emplace_back(workspace_, stage, stencils_, *true_edges_);
  tables_current_ = true;
}

std::vector<LoadedEvidence> Solver::load(const Evidence& evidence, bool warm) {
  if (!warm) workers_.clear_range();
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
  std::vector<LoadedEvidence> planes(evidence.size());
  for (std::size_t i = 0; i < blocks.size(); i++) {
    LoadedEvidence& plane = planes[blocks[i].index];
    plane = {plane.log_correction + loaded[i].log_correction, std::max(plane.largest, loaded[i].largest)};
  }
  if (!tables_current_) write_tables();
  return planes;
}

int Solver::resume() {
  // The read-out went forwards.
  for_each(all_blocks_, [&](Group& group, Word block) {
    if (!group.tiling().flat) group.sweep(block, SweepPass::Backward, damping_);
  });
  return 1;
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

void Solver::sweep(int layer, bool measure) {
  for_each(layers_[layer], [&](Group& group, Word block) {
    const bool tiled = !group.tiling().flat;
    group.take_inputs(block);
    if (tiled || !measure) group.sweep(block, SweepPass::Forward, damping_);
    if (tiled || measure) group.sweep(block, SweepPass::Backward, damping_);
    group.give_outputs(block);
  });
  // The blocks swept last are still in the cache.
  std::ranges::reverse(layers_[layer]);
}

void Solver::collect(std::span<Movement> symbols) {
  for (Group& group : groups_) group.collect(symbols);
}

Audit Solver::read_out(Counts* counts) {
  for_each(all_blocks_, [&](Group& group, Word block) {
    group.take_inputs(block);
    group.sweep(block, counts != nullptr ? SweepPass::Count : SweepPass::Readout, damping_);
    group.give_outputs(block);
    group.give_marginals(block);
  });
  Audit audit;
  for (const Group& group : groups_) group.collect(audit);
  for (const Stage& stage : stages_) audit.log_evidence += stage.log_evidence(workers_);
  if (counts == nullptr) return audit;
  for (const Group& group : groups_) group.collect(*counts);
  for (Stage& stage : stages_) stage.count(workers_, *counts);
  return audit;
}

std::span<const float> Solver::marginal(int plane) {
  return {reinterpret_cast<const float*>(workspace_.planes[plane].belief.raster),
          static_cast<std::size_t>(workspace_.grid(plane).count())};
}

void Solver::copy_marginal(int plane, std::span<float> to) { std::ranges::copy(marginal(plane), to.begin()); }

std::size_t Solver::source(const Brick& brick) {
  const auto* sources = reinterpret_cast<const float*>(workspace_.planes[brick.plane].source);
  return static_cast<std::size_t>(sources[workspace_.tiling(brick.plane).port_index(brick.index)]);
}

double Solver::log_inflow(const Brick& brick, std::size_t inflow) {
  const auto& [largest, rest] = workspace_.planes[brick.plane].inflows[inflow];
  const auto read = [&](const Port& port) {
    return log_at(workspace_.numbers, port.raster + workspace_.bytes(brick.index));
  };
  return std::max(read(largest), read(rest));
}

int Solver::parent_plane(const Schedule::Edge& edge, Word parent) {
  if (edge.role == Schedule::Edge::Role::Message) return edge.parent;
  const Schedule& schedule = *workspace_.schedule;
  const Group& group = groups_[schedule.nodes[edge.child].group];
  const auto message = [&](int pooled) { return group.local_message(pooled, parent); };
  return schedule.edges[std::ranges::max(schedule.pools[edge.pool].edges, {}, message)].parent;
}

std::optional<Brick> Solver::strongest_claim(int stage, const Brick& child) {
  return stages_[stage].strongest_claim(child).parent;
}

}  // namespace sg::bp
