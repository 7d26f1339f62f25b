#include "compiler/ir/builder.h"

namespace sgc::ir {
namespace {

Value emit(Op op, Type type, std::initializer_list<Value> operands) {
  return operands.begin()->builder->emit(op, type, operands);
}

}  // namespace

Type Value::type() const { return builder->kernel().body[id].type; }
Value Value::like(double constant) const { return builder->constant(type(), constant); }

Value Builder::emit(Op op, Type type, std::initializer_list<Value> operands, double immediate) {
  Instruction& instruction = kernel_.body.emplace_back(op, type, std::vector<Id>{}, immediate);
  for (const Value operand : operands) instruction.operands.push_back(operand.id);
  return {this, static_cast<Id>(kernel_.body.size() - 1)};
}

void Builder::loop(Value count, const std::function<void(Value)>& body) {
  body(emit(Op::Loop, Type::Index, {count}));
  emit(Op::End, Type::None, {});
}

Value operator+(Value a, Value b) { return emit(Op::Add, a.type(), {a, b}); }
Value operator-(Value a, Value b) { return emit(Op::Subtract, a.type(), {a, b}); }
Value operator*(Value a, Value b) { return emit(Op::Multiply, a.type(), {a, b}); }
Value operator/(Value a, Value b) { return emit(Op::Divide, a.type(), {a, b}); }
Value operator&(Value a, Value b) { return emit(Op::And, a.type(), {a, b}); }
Value operator<(Value a, Value b) { return emit(Op::Less, Type::Mask, {a, b}); }
Value operator+(Value a, sg::Word b) { return a + a.like(static_cast<double>(b)); }
Value operator*(Value a, sg::Word b) { return a * a.like(static_cast<double>(b)); }

Value multiply_add(Value a, Value b, Value c) { return emit(Op::MultiplyAdd, a.type(), {a, b, c}); }
Value min(Value a, Value b) { return emit(Op::Min, a.type(), {a, b}); }
Value max(Value a, Value b) { return emit(Op::Max, a.type(), {a, b}); }
Value abs(Value real) { return emit(Op::Abs, real.type(), {real}); }
Value select(Value mask, Value yes, Value no) { return emit(Op::Select, yes.type(), {mask, yes, no}); }
Value blend(Value old, Value fresh, Value damping) { return emit(Op::Blend, Type::Number, {old, fresh, damping}); }
Value swap_lanes(Value value, int distance) { return value.builder->emit(Op::Swap, value.type(), {value}, distance); }
Value to_real(Value number) { return emit(Op::ToReal, Type::Real, {number}); }
Value doublings(Value number) { return emit(Op::Doublings, Type::Real, {number}); }
Value from_bits(Value bits) { return emit(Op::FromBits, Type::Mask, {bits}); }
Value to_bits(Value mask) { return emit(Op::ToBits, Type::Index, {mask}); }
Value lane_range(Value first, Value end) { return emit(Op::LaneRange, Type::Mask, {first, end}); }
Value grow(Value product, Value up, Value down) { return emit(Op::Grow, Type::Product, {product, up, down}); }

Value load(Value address, Type type) { return emit(Op::Load, type, {address}); }
Value load(Value address, Value mask, Value otherwise) {
  return emit(Op::LoadMasked, otherwise.type(), {address, mask, otherwise});
}
Value broadcast(Value address) { return emit(Op::Broadcast, Type::Number, {address}); }
void store(Value address, Value value) { emit(Op::Store, Type::None, {address, value}); }
void store(Value address, Value value, Value mask) { emit(Op::StoreMasked, Type::None, {address, value, mask}); }

void add_to(Value address, Value value) { store(address, load(address, value.type()) + value); }
void prefetch(Value address) { emit(Op::Prefetch, Type::None, {address}); }

Value Array::get(Value index) const { return emit(Op::Get, array_.type(), {array_, index}); }
void Array::set(Value index, Value value) const { emit(Op::Set, Type::None, {array_, index, value}); }

Variable::Variable(Value initial) : array_(initial.builder->emit(Op::Array, initial.type(), {})) { set(initial); }
Value Variable::get() const { return emit(Op::Get, array_.type(), {array_, array_.builder->index(0)}); }
void Variable::set(Value value) const { emit(Op::Set, Type::None, {array_, array_.builder->index(0), value}); }

}  // namespace sgc::ir
