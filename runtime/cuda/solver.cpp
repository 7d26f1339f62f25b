#include "runtime/cuda/solver.h"

#include <algorithm>
#include <cstring>

#include "runtime/inference/cell_records.h"

namespace sg::cuda {
namespace {

/// A wide slot has run out of room for true edges.
struct EntriesFull {};

}  // namespace

Solver::Solver(const Model& model, const Schedule& schedule, const Extent& extent, Numbers numbers,
               bp::MemoryBudget& budget, Device& device, CodeSource& code)
    : Propagation(numbers),
      code_(code),
      capacities_(schedule.links.size()),
      workspace_(model, schedule, extent, numbers, device, budget),
      marginals_(model.planes.size()) {}

void Solver::fetch_kernels(const Model& model, const Schedule& schedule, bool counting) {
  workspace_.model = &model;
  workspace_.schedule = &schedule;
  counting_ = counting;
  tables_current_ = false;
  const Numbers numbers = workspace_.numbers;
  Device& device = workspace_.device;
  load_helpers(device, code_, HelperSet::Common, numbers, helpers_);
  if (!schedule.links.empty()) load_helpers(device, code_, HelperSet::WideSlots, numbers, helpers_);
  kernels_.clear();
  for (const auto& [shape, code, count_code] :
       code_.sweeps(cell_programs(model, schedule, numbers), numbers, counting)) {
    Group::Kernels& kernels = kernels_.emplace_back(shape, Group::Kernels{}).second;
    for (int pass = 0; pass < sweep_passes; pass++)
      if (const bool counts = static_cast<SweepPass>(pass) == SweepPass::Count; counting || !counts)
        kernels[pass] = device.kernel(counts ? count_code : code, sweep_names[pass]);
  }
}

std::optional<Summary> Solver::run(const bp::Evidence& evidence, const InferOptions& options, double true_edge_odds) {
  // Which parents found room depends on timing, so a run that lacked it starts again.
  for (;;) try {
      return Propagation::run(evidence, options, true_edge_odds);
    } catch (const EntriesFull&) {
      for (const Stage& stage : stages_) stage.raise(capacities_);
      tables_current_ = false;
    }
}

std::vector<bp::LoadedEvidence> Solver::load(const bp::Evidence& evidence, bool warm) {
  Queue& queue = workspace_.queue;
  for (std::size_t plane = 0; plane < evidence.size(); plane++)
    if (evidence[plane].empty() != (workspace_.planes[plane].likelihood_mask == 0)) tables_current_ = false;
  if (!tables_current_) write_tables(evidence);
  if (!warm) {
    overflowed_ = underflowed_ = false;
    queue.push(clear_flags_);
  }
  for (std::size_t plane = 0; plane < evidence.size(); plane++) {
    if (evidence[plane].empty()) continue;
    queue.upload(workspace_.raster, std::as_bytes(evidence[plane]));
    queue.push(loads_[plane]);
  }
  const std::vector<double> totals = evidence_.run(queue);
  std::vector<bp::LoadedEvidence> planes(evidence.size());
  for (std::size_t plane = 0, next = 0; plane < evidence.size(); plane++)
    if (!evidence[plane].empty()) {
      planes[plane] = {totals[next], totals[next + 1]};
      next += 2;
    }
  return planes;
}

void Solver::set_damping(bp::Damping damping) {
  damping_ = damping;
  for (Group& group : groups_) group.set_damping(damping);
}

void Solver::sweep(int layer, bool measure) {
  for (const int index : workspace_.schedule->layers[layer].groups) {
    Group& group = groups_[index];
    if (!group.flat() || !measure) group.sweep(SweepPass::Forward);
    if (!group.flat() || measure) group.sweep(SweepPass::Backward);
  }
}

std::vector<double> Solver::reduce(const Reduction& reduction) {
  std::vector<double> values = reduction.run(workspace_.queue);
  const auto flags = std::span(values).last(Flag::Fields);
  overflowed_ |= flags[Flag::Overflow] > 0;
  underflowed_ |= flags[Flag::Underflow] > 0;
  if (flags[Flag::EntriesFull] > 0) throw EntriesFull();
  return values;
}

/// Watching every product would slow float32 too much.
bool Solver::may_have_underflowed() const { return underflowed_ || workspace_.numbers == Numbers::Float; }

void Solver::collect(std::span<bp::Movement> symbols) {
  const std::vector<double> sums = reduce(statistics_);
  for (const double* next = sums.data(); Group & group : groups_) {
    group.note_collected();
    for (const int symbol : group.symbols()) {
      symbols[symbol].change += next[cell::Change];
      symbols[symbol].mass += next[cell::Mass];
      next += cell::StatisticCount;
    }
  }
  for (int plane = 0; plane < std::ssize(workspace_.planes); plane++)
    symbols[workspace_.model->planes[plane].symbol].bricks += static_cast<double>(grid(plane).count());
}

bp::Audit Solver::read_out(Counts* counts) {
  fetched_.assign(marginals_.size(), false);
  ports_.clear();
  workspace_.queue.push(clear_totals_);
  for (Group& group : groups_) group.sweep(counts != nullptr ? SweepPass::Count : SweepPass::Readout);
  for (Stage& stage : stages_) stage.settle();

  const std::vector<double> totals = reduce(totals_);
  bp::Audit audit;
  const double* next = totals.data();
  for (std::size_t group = 0; group < groups_.size(); group++, next += SweepTask::TotalCount) {
    audit.log_evidence += next[SweepTask::LogEvidence];
    audit.weakest_certainty = std::min(audit.weakest_certainty, -next[SweepTask::MinusWeakestCertainty]);
    audit.strongest_message = std::max(audit.strongest_message, next[SweepTask::StrongestMessage]);
  }
  for (std::size_t link = 0; link < capacities_.size(); link++) audit.log_evidence += next[link];
  if (counts == nullptr) return audit;

  const std::vector<double> sums = counts_.run(workspace_.queue);
  for (std::span rest(sums); const Group& group : groups_) rest = group.take_counts(rest, *counts);
  for (Stage& stage : stages_) stage.count(*counts);
  return audit;
}

void Solver::copy_marginal(int plane, std::span<float> to) {
  workspace_.queue.push(exports_[plane]);
  workspace_.queue.download(to, workspace_.raster);
}

std::span<const float> Solver::marginal(int plane) {
  std::vector<float>& values = marginals_.at(plane);
  if (fetched_[plane]) return values;
  values.resize(grid(plane).count());
  copy_marginal(plane, values);
  fetched_[plane] = true;
  return values;
}

const std::byte* Solver::fetch(const Brick& brick, Word port, Numbers numbers) {
  const Wavefront& front = workspace_.group_of(brick.plane).front;
  std::vector<std::byte>& bytes = ports_[port];
  if (bytes.empty()) {
    bytes.resize((front.numbers() - front.margin) * number_bytes(numbers));
    workspace_.queue.download(bytes, port);
  }
  return &bytes[front.index(brick.index) * number_bytes(numbers)];
}

std::size_t Solver::source(const Brick& brick) {
  float number = 0;
  std::memcpy(&number, fetch(brick, workspace_.planes[brick.plane].source, Numbers::Float), sizeof number);
  return static_cast<std::size_t>(number);
}

double Solver::log_inflow(const Brick& brick, std::size_t inflow) {
  const auto& [largest, rest] = workspace_.planes[brick.plane].inflows[inflow];
  const Numbers numbers = workspace_.numbers;
  return std::max(log_at(numbers, fetch(brick, largest, numbers)), log_at(numbers, fetch(brick, rest, numbers)));
}

int Solver::parent_plane(const Schedule::Edge& edge, Word parent) {
  if (edge.role == Schedule::Edge::Role::Message) return edge.parent;
  const Schedule& schedule = *workspace_.schedule;
  const Group& group = groups_[schedule.nodes[edge.child].group];
  const auto message = [&](int pooled) {
    const Word port = group.row(schedule.edges[pooled].vector);
    return log_at(workspace_.numbers, fetch({edge.child, parent}, port, workspace_.numbers));
  };
  return schedule.edges[std::ranges::max(schedule.pools[edge.pool].edges, {}, message)].parent;
}

}  // namespace sg::cuda
