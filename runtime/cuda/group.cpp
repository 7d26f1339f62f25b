#include "runtime/cuda/group.h"

#include <bit>
#include <limits>

#include "runtime/inference/cell_records.h"
#include "runtime/inference/plane_counts.h"

namespace sg::cuda {

constexpr Word real_vector = vector_bytes(Numbers::Float);

Group::Group(Workspace& workspace, int index, const RecordShape& shape, const Kernels& kernels)
    : workspace_(workspace),
      index_(index),
      symbols_(symbols_of(*workspace.model, plan())),
      kernels_(kernels),
      halvings_(workspace.queue.table(std::array<Word, 1>{})) {
  if (kernels[static_cast<int>(SweepPass::Count)] != 0)
    counts_ = Buffer(workspace.device, workspace.budget, count_rows() * front().threads * Word{sizeof(float)},
                     "the expected counts");
  for (Word step = 0; step < front().steps; step++)
    steps_.push_back(workspace.queue.prepare_by_value(task(step, shape)));
  Fills masses;
  for (std::size_t symbol = 0; symbol < symbols_.size(); symbol++)
    masses.add(statistic(symbol, cell::Mass), front().threads, Numbers::Float, 0);
  clear_mass_ = masses.prepare(workspace.queue);
}

std::vector<Word> Group::task(Word step, const RecordShape& shape) const {
  const Word row_bytes = row(1) - row(0);
  const Word reply = plan().cell_vectors * row_bytes;
  std::vector<Word> words(SweepTask::Fields);
  words[Task::Threads] = front().threads;
  words[SweepTask::Step] = step;
  words[SweepTask::Messages] = row(0) + workspace_.bytes(step * front().pitch());
  words[SweepTask::RowLength] = front().numbers();
  words[SweepTask::Damping] = halvings_;
  words[SweepTask::Reply] = reply;
  words[SweepTask::Tape] = workspace_.tape;
  words[SweepTask::Scratch] = workspace_.scratch;
  words[SweepTask::Statistics] = arrays().statistics;
  words[SweepTask::Counts] = counts_.address();
  words[SweepTask::Totals] = arrays().totals;
  const auto layout = front().record();
  words.insert(words.end(), layout.begin(), layout.end());

  // What a pool sends goes one way, and lies in the edge's first row.
  const auto far_end = [&](const Schedule::Edge& edge) {
    return (edge.role == Schedule::Edge::Role::Message ? reply : 0) + edge.vector * row_bytes +
           workspace_.bytes(front().to_parent(step, edge.offset));
  };
  const Placement placement{.ports = workspace_.planes, .far_end = far_end};
  const std::vector<Word> table =
      pack(shape, cell_program(*workspace_.model, *workspace_.schedule, plan(), workspace_.numbers, placement));
  words.insert(words.end(), table.begin(), table.end());
  return words;
}

Word Group::statistic(std::size_t symbol, int which) const {
  return arrays().statistics +
         static_cast<Word>((symbol * cell::StatisticCount + which) * sizeof(float)) * front().threads;
}

void Group::describe_reset(Fills& fills) const {
  const Word distant = plan().ahead + plan().behind;
  const Word edges = std::ssize(plan().edges);
  const auto set = [&](Word address, double value, Word rows = 1) {
    workspace_.fill(fills, front(), address, value, rows);
  };
  for (Word vector = 0; vector < distant; vector++)
    set(row(vector), workspace_.schedule->edges[plan().edges[vector]].role == Schedule::Edge::Role::Total ? 0 : 1);
  set(row(distant), 0, edges - distant);
  set(row(edges), 1, plan().cell_vectors - edges);
  set(row(plan().cell_vectors), 0, distant);
  for (const int plane : plan().planes) {
    const PlanePorts& ports = workspace_.planes[plane];
    fills.add(ports.belief - front().margin * number_bytes(Numbers::Float), front().numbers(), Numbers::Float, 0);
    for (const auto& [sum, odds] : ports.links) set(sum, 1);
    for (const auto& [largest, rest] : ports.inflows) {
      set(largest, 0);
      set(rest, 0);
    }
    if (!workspace_.schedule->nodes[plane].has_outflow()) continue;
    set(ports.outflow.first, 1);
    set(ports.outflow.second, 0);
  }
  fills.add(arrays().statistics, statistic(symbols_.size(), 0) - arrays().statistics, 0);
}

void Group::describe_totals(Fills& fills) const {
  fills.add(counts_.address(), counts_.bytes(), 0);
  const Word bytes = front().threads * Word{sizeof(double)};
  fills.add(arrays().totals, bytes, 0);
  fills.add(arrays().totals + bytes, (SweepTask::TotalCount - 1) * bytes,
            std::bit_cast<Word>(-std::numeric_limits<double>::infinity()));
}

void Group::describe_statistics(std::vector<Reduction::Row>& rows) const {
  for (std::size_t symbol = 0; symbol < symbols_.size(); symbol++)
    for (int which = 0; which < cell::StatisticCount; which++)
      rows.push_back({statistic(symbol, which), front().threads});
}

void Group::describe_totals(std::vector<Reduction::Row>& rows) const {
  for (int total = 0; total < SweepTask::TotalCount; total++)
    rows.push_back({arrays().totals + total * front().threads * Word{sizeof(double)}, front().threads,
                    total == SweepTask::LogEvidence ? Reduction::Kind::SumDoubles : Reduction::Kind::LargestDouble});
}

Word Group::count_rows() const { return plan().count_vectors * vector_bytes(workspace_.numbers) / real_vector; }

void Group::describe_counts(std::vector<Reduction::Row>& rows) const {
  for (Word row = 0; row < count_rows(); row++)
    rows.push_back({counts_.address() + row * front().threads * Word{sizeof(float)}, front().threads});
}

std::span<const double> Group::take_counts(std::span<const double> sums, Counts& counts) const {
  bp::group_counts(
      *workspace_.model, *workspace_.schedule, plan(), front().grid, workspace_.numbers,
      [&](Word at) { return sums[at / real_vector]; }, counts);
  return sums.subspan(count_rows());
}

void Group::prepare_damping() {
  const Word distant = plan().ahead + plan().behind;
  copy_ = Buffer(workspace_.device, workspace_.budget, row(distant) - row(0), "the copies that damping takes");
  Fills zeros;
  zeros.add(copy_.address(), copy_.bytes(), 0);
  clear_copy_ = zeros.prepare(workspace_.queue);
  for (Word step = 0; step < front().steps; step++) {
    std::array<std::vector<TaskWords<DampTask>>, 2> tasks;
    for (Word vector = 0; vector < distant; vector++) {
      const Word offset = row(vector) - row(0) + workspace_.bytes(step * front().pitch());
      auto& task = tasks[vector < plan().ahead ? 0 : 1].emplace_back(front().threads);
      task[DampTask::Fresh] = row(plan().cell_vectors) + offset;
      task[DampTask::Copy] = copy_.address() + offset;
    }
    for (int side = 0; side < 2; side++) damp_[side].push_back(workspace_.queue.prepare(Helper::Damp, tasks[side]));
  }
}

void Group::set_damping(bp::Damping damping) {
  Queue& queue = workspace_.queue;
  if (damping.between_cells && damping != damping_ && !flat()) {
    if (copy_.bytes() == 0) prepare_damping();
    queue.push(clear_copy_);
  }
  damping_ = damping;
  queue.set(halvings_, damping.halvings);
  if (!damping.between_cells) return;
  for (const std::vector<Launch>& side : damp_)
    for (const Launch& step : side) queue.set(step, DampTask::Damping, damping.halvings);
}

void Group::sweep(SweepPass pass) {
  Queue& queue = workspace_.queue;
  const bool backward = pass == SweepPass::Backward;
  // Changes add up over a round's sweeps, but only the last one's mass counts.
  if (backward && !std::exchange(mass_taken_, false)) queue.push(clear_mass_);
  for (Word turn = 0; turn < front().steps; turn++) {
    const Word step = backward ? front().steps - 1 - turn : turn;
    Launch launch = steps_[step];
    launch.kernel = kernels_[static_cast<int>(pass)];
    queue.push(launch);
    const int damped = damping_.copied_edges(plan(), !backward);
    if (damped == 0) continue;
    launch = damp_[backward ? 1 : 0][step];
    launch.count = damped;
    queue.push(launch);
  }
}

}  // namespace sg::cuda
