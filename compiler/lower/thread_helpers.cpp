#include <limits>

#include "compiler/lower/threads.h"

namespace sgc::lower {
namespace {

using namespace sg::cuda;
using ir::Type;
using ir::Variable;
using ir::Words;

Point split(Value index, Value row, Value plane) {
  const Value z = index / plane;
  const Value rest = index - z * plane;
  const Value y = rest / row;
  return {rest - y * row, y, z};
}

void emit_fill(Words task, Value thread) {
  for (int part = 0; part < FillTask::width; part++) {
    const Value index = thread + task[Task::Threads] * part;
    when(index < task[FillTask::Words],
         [&] { store(task[FillTask::Address] + index * word_size, task[FillTask::Value]); });
  }
}

void emit_fold(Words task, Value thread, Type type) {
  const Value first = task[FoldTask::In];
  const Value length = task[FoldTask::Length];
  const Value threads = task[Task::Threads];
  const Value zero = thread.builder->constant(Type::Double, 0);
  // Past the end a thread reads its first value again, so that no load waits for a branch.
  std::vector<Value> addresses;
  std::vector<Value> values;
  Value sum = zero;
  for (int part = 0; part < FoldTask::width; part++) {
    const Value index = thread + threads * part;
    addresses.push_back(first + select(index < length, index, thread) * (type == Type::Real ? real_size : word_size));
    values.push_back(convert(load(addresses.back(), type), Type::Double));
    sum = sum + select(index < length, values.back(), zero);
  }
  if (type == Type::Real) {
    for (const Value address : addresses) store(address, thread.builder->constant(Type::Real, 0));
  } else {
    Value largest = values[0];
    for (const Value value : values) largest = max(largest, value);
    sum = select(is_set(task[FoldTask::Largest]), largest, sum);
  }
  store(task[FoldTask::Out] + thread * word_size, sum);
}

void emit_evidence(Words task, Value thread) {
  const ThreadLayout layout{{task[EvidenceTask::Layout]}};
  const Value cap = load(task.at(EvidenceTask::Cap), Type::Double);
  const Value zero = cap.like(0);
  const Value infinity = cap.like(std::numeric_limits<double>::infinity());
  const Variable correction(zero);
  const Variable largest(zero);
  thread.builder->loop(layout.words[Layout::Steps], [&](Value step) {
    const Point at = layout.position(step, thread);
    const Value address = task[EvidenceTask::In] + layout.raster(at) * real_size;
    const Value given =
        convert(load(address, layout.contains(at), thread.builder->constant(Type::Real, 0)), Type::Double);
    // Every comparison with NaN is false.
    const Value nats = select(cap.like(-1) < abs(given), given, zero);
    correction.set(correction.get() + select(nats < cap, zero, select(nats < infinity, nats, zero) - cap));
    largest.set(max(largest.get(), min(nats, cap)));
    store(number_address(task[EvidenceTask::Out], step * layout.words[Layout::Pitch] + thread),
          select(nats < cap, exp(nats), task.number(EvidenceTask::Certain)));
  });
  const Value totals = task[EvidenceTask::Totals] + thread * word_size;
  store(totals, correction.get());
  store(totals + task[Task::Threads] * word_size, largest.get());
}

void emit_export(Words task, Value thread) {
  const ThreadLayout layout{{task[ExportTask::Layout]}};
  const Value from = task[ExportTask::In] + layout.index(layout.from_raster(thread)) * real_size;
  store(task[ExportTask::Out] + thread * real_size, load(from, Type::Real));
}

void emit_damp(Words task, Value thread) {
  const Value fresh = number_address(task[DampTask::Fresh], thread);
  const Value copy = number_address(task[DampTask::Copy], thread);
  const Value old = load(copy);
  const Value pi = blend(old, load(fresh), task[DampTask::Damping]);
  store(copy, pi);
  store(fresh, pi);
}

}  // namespace

Value ThreadLayout::contains(const Point& at) const {
  Value inside = always(at[0]);
  for (int axis = 0; axis < 3; axis++) inside = inside & (at[axis].like(-1) < at[axis]) & (at[axis] < size(axis));
  return inside;
}

Point ThreadLayout::position(Value step, Value thread) const {
  return split(step * words[Layout::StepPoints] + thread * words[Layout::ThreadPoints], words[Layout::RowPoints],
               words[Layout::PlanePoints]);
}

Point ThreadLayout::from_raster(Value index) const { return split(index, size(0), size(0) * size(1)); }

Value ThreadLayout::raster(const Point& at) const { return (at[2] * size(1) + at[1]) * size(0) + at[0]; }

Value ThreadLayout::index(const Point& at) const {
  const Value point = at[0] + at[1] * words[Layout::RowPoints] + at[2] * words[Layout::PlanePoints];
  const Value stride = words[Layout::ThreadPoints];
  const Value thread = point / stride;
  return (point - thread * stride) * words[Layout::Pitch] + thread;
}

void emit_helper(Words task, Helper helper) {
  if (set_of(helper) == HelperSet::WideSlots) return emit_link_helper(task, helper);
  if (set_of(helper) == HelperSet::Arrays) return emit_array_helper(task, helper);
  const Value thread = thread_of(task);
  when(thread < task[Task::Threads], [&] {
    if (helper == Helper::Fill) emit_fill(task, thread);
    if (helper == Helper::FoldReals) emit_fold(task, thread, Type::Real);
    if (helper == Helper::FoldDoubles) emit_fold(task, thread, Type::Double);
    if (helper == Helper::Evidence) emit_evidence(task, thread);
    if (helper == Helper::Export) emit_export(task, thread);
    if (helper == Helper::Damp) emit_damp(task, thread);
  });
}

}  // namespace sgc::lower
