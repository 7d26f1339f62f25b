#include "runtime/cuda/workspace.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/inference/cell_records.h"

namespace sg::cuda {

Workspace::Workspace(const Model& its_model, const Schedule& its_schedule, const Extent& extent, Numbers its_numbers,
                     Device& its_device, bp::MemoryBudget& its_budget)
    : model(&its_model),
      schedule(&its_schedule),
      numbers(its_numbers),
      device(its_device),
      budget(its_budget),
      planes(model->planes.size()),
      likelihoods(planes.size()),
      queue(device, budget) {
  for (const Schedule::Group& plan : schedule->groups) {
    std::vector<Offset> offsets(plan.ahead + plan.behind);
    for (std::size_t i = 0; i < offsets.size(); i++) offsets[i] = schedule->edges[plan.edges[i]].offset;
    groups.push_back({make_wavefront(grid_of(model->planes[plan.planes[0]], extent), offsets)});
  }
  Cursor measure(0);
  place(measure);
  memory =
      Buffer(device, budget, measure.end(), fmt::format("this grammar's {} messages at this size", name_of(numbers)));
  Cursor cursor(memory.address());
  place(cursor);
}

void Workspace::place(Cursor& cursor) {
  Word most_bricks = 0;
  Word most_tape = 0;
  Word most_scratch = 0;
  for (std::size_t index = 0; index < groups.size(); index++) {
    const Schedule::Group& plan = schedule->groups[index];
    GroupArrays& group = groups[index];
    const Wavefront& front = group.front;
    const auto rows = [&](Word count, Numbers kind) {
      return cursor.take(count * front.numbers() * number_bytes(kind)) + front.margin * number_bytes(kind);
    };
    const auto pair = [&] { return PlanePorts::Pair{rows(1, numbers), rows(1, numbers)}; };
    group.messages = rows(plan.cell_vectors + plan.ahead + plan.behind, numbers);
    group.statistics =
        cursor.take(std::ssize(symbols_of(*model, plan)) * cell::StatisticCount * front.threads * Word{sizeof(float)});
    group.totals = cursor.take(SweepTask::TotalCount * front.threads * Word{sizeof(double)});
    for (const int plane : plan.planes) {
      const Schedule::Node& node = schedule->nodes[plane];
      PlanePorts& ports = planes[plane] = {.belief = rows(1, Numbers::Float)};
      likelihoods[plane] = rows(1, numbers);
      if (!node.edges_in.empty()) ports.source = rows(1, Numbers::Float);
      if (node.has_outflow()) ports.outflow = pair();
      while (ports.inflows.size() < node.stages_in.size()) ports.inflows.push_back(pair());
      while (ports.links.size() < node.links_out.size()) ports.links.push_back(pair());
    }
    most_bricks = std::max(most_bricks, front.grid.count());
    most_tape = std::max(most_tape, tape_vectors(*schedule, plan) * front.threads);
    most_scratch = std::max(most_scratch, scratch_vectors(plan) * front.threads);
  }
  flags = cursor.take(flag_bytes);
  raster = cursor.take(most_bricks * Word{sizeof(Word)});
  tape = cursor.take(bytes(most_tape));
  scratch = cursor.take(bytes(most_scratch));
}

void Workspace::fill(Fills& fills, const Wavefront& front, Word address, double value, Word rows) const {
  fills.add(address - bytes(front.margin), rows * front.numbers(), numbers, value);
}

}  // namespace sg::cuda
