#pragma once

#include <array>
#include <functional>

#include "compiler/ir/builder.h"
#include "runtime/cuda/tasks.h"
#include "runtime/inference/kernels.h"

/// What the kernels of a GPU's threads are built from. A load of an index must not read what its own launch writes.
namespace sgc::lower {

using ir::Value;

constexpr sg::Word word_size = sizeof(sg::Word);
constexpr sg::Word real_size = sizeof(float);

inline Value thread_of(ir::Words task) { return task.address.builder->emit(ir::Op::Thread, ir::Type::Index, {}); }
inline Value convert(Value value, ir::Type type) { return value.builder->emit(ir::Op::Convert, type, {value}); }
inline Value log(Value value) { return value.builder->emit(ir::Op::Log, ir::Type::Double, {value}); }
inline Value exp(Value nats) { return nats.builder->emit(ir::Op::Exp, ir::Type::Number, {nats}); }
inline Value claim(Value address) { return address.builder->emit(ir::Op::Claim, ir::Type::Index, {address}); }
inline Value always(Value any) { return any.builder->constant(ir::Type::Mask, sg::all_lanes); }
inline Value operator!(Value mask) { return select(mask, mask.like(0), always(mask)); }
inline Value operator|(Value a, Value b) { return select(a, always(a), b); }
inline Value is_set(Value word) { return word.like(0) < word; }

inline Value word_at(Value array, Value index) { return load(array + index * word_size, ir::Type::Index); }
inline Value number_address(Value array, Value index) { return array + index * array.builder->number_bytes(); }

inline void when(Value mask, const std::function<void()>& body) {
  mask.builder->loop(to_bits(mask), [&](Value) { body(); });
}

/// Visits `count` records of a kind that lie one after another.
template <class Kind>
void for_each_record(Value first, Value count, const std::function<void(ir::Words record, Value index)>& visit) {
  count.builder->loop(count, [&](Value i) { visit({first + i * (Kind::Fields * word_size)}, i); });
}

using Point = std::array<Value, 3>;

/// A sg::cuda::Layout.
struct ThreadLayout {
  ir::Words words;

  [[nodiscard]] Value size(int axis) const { return words[sg::cuda::Layout::Size + axis]; }
  [[nodiscard]] Value contains(const Point& at) const;

  /// The position that a thread has in a step, which may lie in the padding.
  [[nodiscard]] Point position(Value step, Value thread) const;
  [[nodiscard]] Point from_raster(Value index) const;
  [[nodiscard]] Value raster(const Point& at) const;
  /// The index in ports.
  [[nodiscard]] Value index(const Point& at) const;
};

/// One step of a sweep, with a cell for each thread.
void emit_thread_sweep(ir::Words task, const sg::RecordShape& program, sg::SweepPass pass);

void emit_helper(ir::Words task, sg::cuda::Helper helper);
void emit_link_helper(ir::Words task, sg::cuda::Helper helper);
void emit_array_helper(ir::Words task, sg::cuda::Helper helper);

}  // namespace sgc::lower
