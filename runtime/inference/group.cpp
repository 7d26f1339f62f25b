#include "runtime/inference/group.h"

#include <cstring>

#include "runtime/inference/cell_records.h"
#include "runtime/inference/plane_counts.h"

namespace sg::bp {

using cell::Task;

constexpr Word prefetch_bytes = 4096;

Group::Group(Workspace& workspace, int index)
    : workspace_(workspace),
      index_(index),
      symbols_(symbols_of(*workspace.model, plan())),
      borders_(*workspace.schedule, plan(), tiling(), workspace.numbers, workspace.arena),
      blocks_(tiling().blocks) {
  const Word tape = tape_vectors(*workspace.schedule, plan());
  for (Word next = 0; Block & block : blocks_) {
    block.cells = allocate_cells();
    block.tape = workspace.arena.allocate(tape * vector_bytes(workspace.numbers));
    block.scratch = workspace.arena.allocate(scratch_vectors(plan()) * vector_bytes(workspace.numbers));
    block.statistics =
        workspace.arena.allocate(std::ssize(symbols_) * cell::StatisticCount * vector_bytes(Numbers::Float));
    block.totals = workspace.arena.allocate(cell::Totals::bytes);
    block.counts = workspace.arena.allocate(plan().count_vectors * vector_bytes(workspace.numbers));
    find_inside(next++, block);
  }
}

Word Group::bytes(const Schedule& schedule, const Schedule::Group& plan, const Tiling& tiling, Numbers numbers) {
  const Word vectors = tiling.stored_cells() * plan.cell_vectors + tape_vectors(schedule, plan) +
                       scratch_vectors(plan) + plan.count_vectors;
  const Word masks = Word{tiling.tile[0]} + tiling.tile[1] + tiling.tile[2];
  return tiling.blocks * (vectors * vector_bytes(numbers) + masks * Word{sizeof(Word)} + 2 * cell::Totals::bytes);
}

std::byte* Group::allocate_cells() const {
  return workspace_.arena.allocate(tiling().stored_cells() * cell_bytes()) + tiling().margin() * cell_bytes();
}

void Group::find_inside(Word index, Block& block) const {
  const Tiling& layout = tiling();
  block.size = layout.tile;
  if (layout.flat) {
    const Word left = layout.grid.count() - index * layout.block_cells() * lanes;
    block.size[0] = static_cast<int>(std::min(layout.block_cells(), divide_up(left, lanes)));
    block.inside = {std::vector(block.size[0], all_lanes), {all_lanes}, {all_lanes}};
    block.inside[0].back() >>= std::max(Word{0}, Word{block.size[0]} * lanes - left);
    return;
  }
  for (int axis = 0; axis < 3; axis++) {
    block.inside[axis].resize(layout.tile[axis]);
    for (int lane = 0; lane < lanes; lane++) {
      const int left = layout.grid.size[axis] - layout.corner(index, lane)[axis];
      for (int at = 0; at < std::min(left, layout.tile[axis]); at++) block.inside[axis][at] |= Word{1} << lane;
    }
  }
}

void Group::bind(const std::array<SweepKernel, sweep_passes>& kernels, std::span<const PlanePorts> ports) {
  Placement placement{.ports = ports, .cell_stride = tiling().pitch(), .reach = tiling().reach};
  for (Word& stride : placement.cell_stride) stride *= cell_bytes();
  const Record program = cell_program(*workspace_.model, *workspace_.schedule, plan(), workspace_.numbers, placement);
  for (int pass = 0; pass < sweep_passes; pass++) {
    kernels_[pass] = kernels[pass].run;
    if (kernels[pass].shape) tables_[pass] = pack(*kernels[pass].shape, program);
  }
}

void Group::prepare_damping(Damping damping) {
  if (damping.copied_edges(plan(), true) + damping.copied_edges(plan(), false) == 0) return;
  for (Block& block : blocks_)
    if (block.copy == nullptr) block.copy = allocate_cells();
}

void Group::forget_damping(Word block) {
  if (std::byte* copy = blocks_[block].copy)
    std::memset(copy, 0, (tiling().stored_cells() - tiling().margin()) * cell_bytes());
}

void Group::reset(Word block) {
  Block& own = blocks_[block];
  const Numbers numbers = workspace_.numbers;
  // The first sweep goes forwards, so only the edges that point ahead hold λ.
  const Word edges = std::ssize(plan().edges);
  fill(numbers, own.cells, Word{plan().cell_vectors} * lanes, workspace_.number(1));
  fill(numbers, own.cells + plan().ahead * vector_bytes(numbers), (edges - plan().ahead) * lanes, 0);
  for (Word cell = 1; cell < tiling().stored_cells() - 2 * tiling().margin() && cell_bytes() > 0; cell++)
    std::memcpy(own.cells + cell * cell_bytes(), own.cells, cell_bytes());
  own.round = 0;

  const Word count = tiling().block_cells() * lanes;
  const auto set = [&](const Port& port, double value) {
    fill(numbers, port.in_lanes + workspace_.bytes(block * count), count, workspace_.number(value));
    to_raster(port, tiling(), block, numbers);
  };
  for (const int plane : plan().planes) {
    const PlaneArrays& arrays = workspace_.planes[plane];
    for (const PlaneArrays::Link& link : arrays.links) set(link.sum, 1);
    if (arrays.below.raster != nullptr) {
      set(arrays.below, 1);
      set(arrays.above, 0);
    }
    if (!own.used) continue;
    fill(Numbers::Float, arrays.belief.in_lanes + block * count * number_bytes(Numbers::Float), count, 0);
    for (const PlaneArrays::Inflow& inflow : arrays.inflows) {
      set(inflow.largest, 0);
      set(inflow.rest, 0);
    }
  }
  std::fill_n(statistic(own, 0, 0), symbols_.size() * cell::StatisticCount * lanes, 0.0F);
  own.used = true;
}

void Group::take_inputs(Word block) const {
  if (tiling().flat) return;
  for (const int plane : plan().planes) {
    const PlaneArrays& arrays = workspace_.planes[plane];
    for (const PlaneArrays::Link& link : arrays.links) to_lanes(link.sum, tiling(), block, workspace_.numbers);
    for (const PlaneArrays::Inflow& inflow : arrays.inflows)
      for (const Port& port : {inflow.largest, inflow.rest}) to_lanes(port, tiling(), block, workspace_.numbers);
  }
}

void Group::give_outputs(Word block) const {
  if (tiling().flat) return;
  for (const int plane : plan().planes) {
    const PlaneArrays& arrays = workspace_.planes[plane];
    for (const PlaneArrays::Link& link : arrays.links) to_raster(link.odds, tiling(), block, workspace_.numbers);
    for (const Port& port : {arrays.below, arrays.above}) to_raster(port, tiling(), block, workspace_.numbers);
  }
}

void Group::give_marginals(Word block) const {
  for (const int plane : plan().planes) to_raster(workspace_.planes[plane].belief, tiling(), block, Numbers::Float);
}

float* Group::statistic(const Block& block, std::size_t symbol, int which) {
  return reinterpret_cast<float*>(block.statistics) + (symbol * cell::StatisticCount + which) * lanes;
}

void Group::sweep(Word block, SweepPass pass, Damping damping) {
  Block& own = blocks_[block];
  const bool forward = pass != SweepPass::Backward;
  std::array<Word, Task::Fields> task{};
  task[Task::Table] = address_of(tables_[static_cast<int>(pass)].data());
  task[Task::Cells] = address_of(own.cells);
  for (int axis = 0; axis < 3; axis++) {
    task[Task::Size + axis] = own.size[axis];
    task[Task::Stride + axis] = tiling().pitch()[axis] * cell_bytes();
    task[Task::Inside + axis] = address_of(own.inside[axis].data());
  }
  task[Task::FirstCell] = block * tiling().block_cells();
  task[Task::Lookahead] = (forward ? 1 : -1) * (cell_bytes() > 0 ? round_up(prefetch_bytes, cell_bytes()) : 0);
  task[Task::Tape] = address_of(own.tape);
  task[Task::Scratch] = address_of(own.scratch);
  task[Task::Statistics] = address_of(own.statistics);
  task[Task::Totals] = address_of(own.totals);
  task[Task::Counts] = address_of(own.counts);
  if (pass == SweepPass::Count) std::memset(own.counts, 0, plan().count_vectors * vector_bytes(workspace_.numbers));
  task[Task::Damping] = damping.halvings;
  if (damping.between_cells) {
    task[Task::DampedFirst] = forward ? 0 : plan().ahead * vector_bytes(workspace_.numbers);
    task[Task::DampedCount] = damping.copied_edges(plan(), forward);
    task[Task::DampedMemory] = address_of(own.copy) - address_of(own.cells);
  }
  borders_.describe(block, own.round, task);
  if (!forward) own.round++;
  if (pass == SweepPass::Backward)
    for (std::size_t symbol = 0; symbol < symbols_.size(); symbol++)
      std::fill_n(statistic(own, symbol, cell::Mass), lanes, 0.0F);
  kernels_[static_cast<int>(pass)](task.data());
}

void Group::collect(std::span<Movement> symbols) {
  for (const int plane : plan().planes)
    symbols[workspace_.model->planes[plane].symbol].bricks += static_cast<double>(tiling().grid.count());
  for (const Block& block : blocks_)
    for (std::size_t symbol = 0; symbol < symbols_.size(); symbol++) {
      float* change = statistic(block, symbol, cell::Change);
      const float* mass = statistic(block, symbol, cell::Mass);
      symbols[symbols_[symbol]].change += sum_of_lanes(change);
      symbols[symbols_[symbol]].mass += sum_of_lanes(mass);
      std::fill_n(change, lanes, 0.0F);
    }
}

void Group::collect(Counts& counts) const {
  const auto total = [&](Word at) {
    double sum = 0;
    for (const Block& block : blocks_) sum += sum_of_lanes(block.counts + at);
    return sum;
  };
  group_counts(*workspace_.model, *workspace_.schedule, plan(), tiling().grid, workspace_.numbers, total, counts);
}

double Group::local_message(int edge, Word brick) const {
  const auto [block, at, lane] = tiling().place_of(brick);
  const Word cell = at[0] + at[1] * tiling().pitch()[1] + at[2] * tiling().pitch()[2];
  return log_at(workspace_.numbers, blocks_[block].cells + cell * cell_bytes() +
                                        workspace_.bytes(workspace_.schedule->edges[edge].vector * Word{lanes} + lane));
}

void Group::collect(Audit& audit) const {
  for (const Block& block : blocks_) {
    audit.log_evidence += log_of_product(block.totals + cell::Totals::product);
    for (int lane = 0; lane < lanes; lane++) {
      const auto read = [&](Word vector) {
        return log_at(workspace_.numbers, block.totals + vector + workspace_.bytes(lane));
      };
      audit.weakest_certainty = std::min(audit.weakest_certainty, read(cell::Totals::weakest_certainty));
      audit.strongest_message = std::max(audit.strongest_message, read(cell::Totals::strongest_message));
    }
  }
}

}  // namespace sg::bp
