// Callers' arrays, and the per-pixel data models.
#include "compiler/lower/threads.h"
#include "runtime/data_models/pixel_formula.h"
#include "runtime/inference/gpu_arrays.h"

namespace sgc::lower {
namespace {

using namespace sg::cuda;
using ir::Type;
using ir::Variable;
using ir::Words;
using Element = sg::StridedArray::Element;

Value element_address(Words task, Value thread) {
  const Variable address(task[ArrayTask::Data]);
  const Variable rest(thread);
  for_each_record<ArrayAxis>(task[ArrayTask::Axes], task[ArrayTask::AxisCount], [&](Words axis, Value) {
    const Value outer = rest.get() / axis[ArrayAxis::Length];
    address.set(address.get() + (rest.get() - outer * axis[ArrayAxis::Length]) * axis[ArrayAxis::Stride]);
    rest.set(outer);
  });
  return address.get();
}

void when_element(Words task, Element element, const std::function<void()>& body) {
  const Value apart = task[ArrayTask::Element] + -static_cast<sg::Word>(element);
  when((apart.like(-1) < apart) & (apart < apart.like(1)), body);
}

void emit_read(Words task, Value thread) {
  const Value from = element_address(task, thread);
  const Value to = task[ArrayTask::Floats] + thread * real_size;
  when_element(task, Element::Float32, [&] { store(to, load(from, Type::Real)); });
  when_element(task, Element::Float64, [&] {
    const Value value = load(from, Type::Double);
    store(to, convert(select(sg::pixel::is_finite(value), sg::pixel::within_float(value), value), Type::Real));
  });
  for (int element = static_cast<int>(Element::Uint8); const int bytes : {1, -1, 2, -2, 4, -4, 8, -8})
    when_element(task, static_cast<Element>(element++),
                 [&] { store(to, thread.builder->emit(ir::Op::LoadInteger, Type::Real, {from}, bytes)); });
}

void emit_write(Words task, Value thread) {
  const Value to = element_address(task, thread);
  const Value value = load(task[ArrayTask::Floats] + thread * real_size, Type::Real);
  when_element(task, Element::Float32, [&] { store(to, value); });
  when_element(task, Element::Float64, [&] { store(to, convert(value, Type::Double)); });
}

Value nearest_sample(Words task, Value brick) {
  const Value row = brick / task[ScoreTask::Width];
  const Value z = row / task[ScoreTask::Height];
  const Point at{brick - row * task[ScoreTask::Width], row - z * task[ScoreTask::Height], z};
  Value address = task[ScoreTask::Samples];
  for (int axis = 0; axis < 3; axis++) address = address + word_at(task[ScoreTask::Nearest + axis], at[axis]);
  const Variable sample(load(address, Type::Real));
  const Value next = task[ScoreTask::ChannelBytes];
  when(is_set(next), [&] {
    const Value green = load(address + next, Type::Real);
    sample.set(sg::pixel::brightness(sample.get(), green, load(address + next * 2, Type::Real)));
  });
  return convert(sample.get(), Type::Double);
}

void emit_score(Words task, Value brick) {
  const auto field = [&](int which) { return load(task.at(which), Type::Double); };
  const Value sample = nearest_sample(task, brick);
  when(sample < field(ScoreTask::Least), [&] { store(task[ScoreTask::Unfit], brick.like(1)); });
  const sg::pixel::Line<Value> line{field(ScoreTask::Slope), field(ScoreTask::Centre), field(ScoreTask::Bias),
                                    field(ScoreTask::IfInfinite)};
  const Variable log_ratio(line.at(sample));
  when(is_set(task[ScoreTask::Table]), [&] {
    const Value bin = sg::pixel::bin_of(sample, field(ScoreTask::Low), field(ScoreTask::High), field(ScoreTask::Bins));
    const Value entry = load(task[ScoreTask::Table] + convert(bin, Type::Index) * word_size, Type::Double);
    log_ratio.set(select(sg::pixel::is_finite(sample), entry, field(ScoreTask::Missing)));
  });
  store(task[ScoreTask::Out] + brick * real_size, convert(log_ratio.get(), Type::Real));
}

}  // namespace

void emit_array_helper(Words task, Helper helper) {
  const Value thread = thread_of(task);
  when(thread < task[Task::Threads], [&] {
    if (helper == Helper::ReadArray) emit_read(task, thread);
    if (helper == Helper::WriteArray) emit_write(task, thread);
    if (helper == Helper::Score) emit_score(task, thread);
  });
}

}  // namespace sgc::lower
