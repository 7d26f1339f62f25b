#include "compiler/lower/sweep.h"

#include <limits>

#include "compiler/lower/cell.h"
#include "runtime/inference/cell_records.h"

namespace sgc::lower {
namespace {

using ir::Value;
using ir::Words;
using sg::Word;
using sg::cell::Crossing;
using sg::cell::Task;

constexpr Word word_bytes = sizeof(Word);

/// A round starts by filling every end. The sweep back needs again what the forward sweep overwrote.
void exchange_borders(Words task, bool post, bool fill) {
  const Value cells = task[Task::Cells];
  const Value crossings = task[post ? Task::Departures : Task::Arrivals];
  const Value neighbours = task[Task::Neighbours];
  const Value inbox = task[Task::Inbox];
  const Value outbox = task[Task::Outbox];
  const Value stride = task[Task::BoxStride];
  cells.builder->loop(task[post ? Task::DepartureCount : Task::ArrivalCount], [&](Value i) {
    const Words crossing{crossings + i * (Crossing::Fields * word_bytes)};
    const Words coming{crossing.at(Crossing::lookahead * Crossing::Fields)};
    prefetch(cells + coming[Crossing::At]);
    if (fill) prefetch(inbox + coming[Crossing::From]);
    if (post) prefetch(outbox + (i + Crossing::lookahead) * stride);
    const Value end = cells + crossing[Crossing::At];
    if (post) store(outbox + i * stride, load(end));
    if (!fill) return;
    const Value present = from_bits(load(neighbours + crossing[Crossing::Direction] * word_bytes, ir::Type::Index));
    const Value neutral = crossing.number(Crossing::Neutral);
    store(end, load(inbox + crossing[Crossing::From], present, neutral));
  });
}

/// An edge between cells has lost its last π, so damping it takes a copy, which is only kept once a run stalls.
void damp_edges(const Cell& cell) {
  ir::Builder& builder = *cell.address.builder;
  builder.loop(cell.task[Task::DampedCount], [&](Value i) {
    const Value edge = cell.address + cell.task[Task::DampedFirst] + i * builder.vector_bytes();
    const Value copy = edge + cell.task[Task::DampedMemory];
    const Value old = load(copy);
    const Value fresh = load(edge);
    const Value pi = blend(old, fresh, cell.task[Task::Damping]);
    store(copy, pi);
    store(edge, pi);
  });
}

void visit_cells(Cell cell, int axis, Value inside, const Table& program) {
  if (axis < 0) {
    cell.index = cell.index + cell.task[Task::FirstCell];
    cell.inside = from_bits(inside);
    emit_cell(cell, program);
    damp_edges(cell);
    return;
  }
  const Value size = cell.task[Task::Size + axis];
  inside.builder->loop(size, [&](Value step) {
    const Value at = cell.pass == sg::SweepPass::Backward ? size + -1 - step : step;
    Cell inner = cell;
    inner.address = cell.address + at * cell.task[Task::Stride + axis];
    inner.index = cell.index * size + at;
    visit_cells(inner, axis - 1, inside & load(cell.task[Task::Inside + axis] + at * word_bytes, ir::Type::Index),
                program);
  });
}

}  // namespace

void emit_sweep(ir::Builder& builder, const sg::RecordShape& program, sg::SweepPass pass) {
  const Words task{builder.task()};
  Cell cell{.pass = pass, .task = task, .address = task[Task::Cells], .index = builder.index(0)};
  if (reads_out(pass))
    cell.totals = {ir::Variable(builder.constant(ir::Type::Product, 1)),
                   ir::Variable(builder.number(std::numeric_limits<double>::infinity())),
                   ir::Variable(builder.number(0))};
  const bool forward = pass != sg::SweepPass::Backward;
  if (forward) exchange_borders(task, false, true);
  visit_cells(cell, 2, builder.index(sg::all_lanes), Table(program, task[Task::Table]));
  exchange_borders(task, true, forward);
  if (!cell.totals) return;
  const Value totals = task[Task::Totals];
  store(totals + sg::cell::Totals::product, cell.totals->product.get());
  store(totals + sg::cell::Totals::weakest_certainty, cell.totals->weakest_certainty.get());
  store(totals + sg::cell::Totals::strongest_message, cell.totals->strongest_message.get());
}

}  // namespace sgc::lower
