#include "compiler/lower/sweep.h"

#include "compiler/lower/borders.h"
#include "compiler/lower/cell.h"
#include "runtime/inference/cell_records.h"

namespace sgc::lower {
namespace {

using ir::Value;
using ir::Words;
using sg::Word;
using sg::cell::Task;

constexpr Word word_bytes = sizeof(Word);

/// A cell's vectors lie together, and an edge holds π or λ by turns.
class VectorCell final : public CellMemory {
 public:
  VectorCell(Words task, Value address, bool forward)
      : task_(task),
        address_(address),
        forward_(forward),
        damped_(min(task[Task::Damping], address.like(1))),
        coming_(address + task[Task::Lookahead]) {}

  [[nodiscard]] Value lambda_address(Value at) const override { return address_ + at; }
  [[nodiscard]] Value to_pi(Value lambda_address) const override { return lambda_address; }
  [[nodiscard]] Value to_lambda(Value pi_address) const override { return pi_address; }

  [[nodiscard]] Value own(Value at) const override { return load(address_ + at); }
  void set_own(Value at, Value value) const override { store(address_ + at, value); }
  [[nodiscard]] Value damped(Value at, Value fresh) const override {
    const ir::Variable pi(fresh);
    at.builder->loop(damped_, [&](Value) { pi.set(blend(own(at), fresh, task_[Task::Damping])); });
    return pi.get();
  }

  void add_statistic(Value at, Value term) const override { add_to(task_[Task::Statistics] + at, term); }
  void add_count(Value at, Value term) const override { add_to(task_[Task::Counts] + at, term); }

  [[nodiscard]] ir::Array tape() const override { return ir::Array(task_[Task::Tape]); }
  [[nodiscard]] ir::Array scratch() const override { return ir::Array(task_[Task::Scratch]); }

  void foresee(Value at) const override { prefetch(coming_ + at); }
  void foresee_port(Value address) const override {
    prefetch(address + (forward_ ? 4 : -4) * sg::vector_bytes(sg::Numbers::Float));
  }

 private:
  Words task_;
  Value address_;
  bool forward_;
  Value damped_;  ///< 0 or 1.
  Value coming_;  ///< The end that reaches an edge first prefetches the same edge of this cell.
};

/// An edge between cells has lost its last π, so damping it takes a copy, which is only kept once a run stalls.
void damp_edges(Words task, const Cell& cell) {
  ir::Builder& builder = *cell.address.builder;
  builder.loop(task[Task::DampedCount], [&](Value i) {
    const Value edge = cell.address + task[Task::DampedFirst] + i * builder.vector_bytes();
    const Value copy = edge + task[Task::DampedMemory];
    const Value old = load(copy);
    const Value fresh = load(edge);
    const Value pi = blend(old, fresh, task[Task::Damping]);
    store(copy, pi);
    store(edge, pi);
  });
}

void visit_cells(Words task, Cell cell, int axis, Value inside, const Table& program) {
  if (axis < 0) {
    const bool forward = cell.pass != sg::SweepPass::Backward;
    const Value in_tile = cell.index;
    if (forward) receive_ends(task, in_tile);
    const VectorCell memory(task, cell.address, forward);
    cell.memory = &memory;
    cell.index = (cell.index + task[Task::FirstCell]) * sg::lanes;
    cell.inside = from_bits(inside);
    emit_cell(cell, program);
    damp_edges(task, cell);
    send_ends(task, in_tile, forward);
    return;
  }
  const Value size = task[Task::Size + axis];
  inside.builder->loop(size, [&](Value step) {
    const Value at = cell.pass == sg::SweepPass::Backward ? size + -1 - step : step;
    Cell inner = cell;
    inner.address = cell.address + at * task[Task::Stride + axis];
    inner.index = cell.index * size + at;
    visit_cells(task, inner, axis - 1, inside & load(task[Task::Inside + axis] + at * word_bytes, ir::Type::Index),
                program);
  });
}

}  // namespace

void emit_sweep(ir::Builder& builder, const sg::RecordShape& program, sg::SweepPass pass) {
  const Words task{builder.task()};
  Cell cell{.pass = pass, .address = task[Task::Cells], .index = builder.index(0)};
  if (reads_out(pass)) cell.totals = start_totals(builder);
  visit_cells(task, cell, 2, builder.index(sg::all_lanes), Table(program, task[Task::Table]));
  if (!cell.totals) return;
  const Value totals = task[Task::Totals];
  store(totals + sg::cell::Totals::product, cell.totals->product.get());
  store(totals + sg::cell::Totals::weakest_certainty, cell.totals->weakest_certainty.get());
  store(totals + sg::cell::Totals::strongest_message, cell.totals->strongest_message.get());
}

}  // namespace sgc::lower
