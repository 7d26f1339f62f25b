#pragma once

#include <functional>
#include <initializer_list>

#include "compiler/ir/ir.h"

namespace sgc::ir {

class Builder;

/// A value of the kernel being built. Arithmetic on values appends instructions.
struct Value {
  Builder* builder = nullptr;
  Id id = -1;

  [[nodiscard]] Type type() const;
  /// A constant of this value's type.
  [[nodiscard]] Value like(double constant) const;
};

class Builder {
 public:
  Builder(std::string name, sg::Numbers numbers) : kernel_{std::move(name), numbers, {}} {}

  Value emit(Op op, Type type, std::initializer_list<Value> operands, double immediate = 0);
  Value constant(Type type, double value) { return emit(Op::Constant, type, {}, value); }
  Value index(sg::Word value) { return constant(Type::Index, static_cast<double>(value)); }
  Value number(double value) { return constant(Type::Number, value); }
  Value task() { return emit(Op::Task, Type::Index, {}); }

  void loop(Value count, const std::function<void(Value)>& body);

  [[nodiscard]] sg::Word number_bytes() const { return sg::number_bytes(kernel_.numbers); }
  [[nodiscard]] sg::Word vector_bytes() const { return sg::vector_bytes(kernel_.numbers); }
  [[nodiscard]] sg::Numbers numbers() const { return kernel_.numbers; }
  [[nodiscard]] const Kernel& kernel() const { return kernel_; }

 private:
  Kernel kernel_;
};

Value operator+(Value a, Value b);
Value operator-(Value a, Value b);
Value operator*(Value a, Value b);
Value operator/(Value a, Value b);
Value operator&(Value a, Value b);
Value operator<(Value a, Value b);
Value operator+(Value a, sg::Word b);
Value operator*(Value a, sg::Word b);

Value multiply_add(Value a, Value b, Value c);
Value min(Value a, Value b);
Value max(Value a, Value b);
Value abs(Value real);
Value select(Value mask, Value yes, Value no);
Value blend(Value old, Value fresh, Value damping);
Value swap_lanes(Value value, int distance);
Value to_real(Value number);
Value doublings(Value number);
Value from_bits(Value bits);
Value to_bits(Value mask);
Value lane_range(Value first, Value end);
Value grow(Value product, Value up, Value down);

Value load(Value address, Type type = Type::Number);
Value load(Value address, Value mask, Value otherwise);
Value broadcast(Value address);
void store(Value address, Value value);
void store(Value address, Value value, Value mask);
void add_to(Value address, Value value);
void prefetch(Value address);

/// The words of a task or a table entry.
struct Words {
  Value address;
  [[nodiscard]] Value at(int field) const { return address + field * sg::Word{sizeof(sg::Word)}; }
  Value operator[](int field) const { return load(at(field), Type::Index); }
  [[nodiscard]] Value number(int field) const { return broadcast(at(field)); }
};

/// Private numbers. They become registers if every index is constant, and live at `memory` otherwise.
class Array {
 public:
  explicit Array(Value memory) : array_(memory.builder->emit(Op::Array, Type::Number, {memory})) {}
  /// A thread's elements, `stride` bytes apart. If `lasting`, they are read from there and left there.
  Array(Type type, Value memory, Value stride, bool lasting)
      : array_(memory.builder->emit(Op::Array, type, {memory, stride}, lasting ? 1 : 0)) {}
  [[nodiscard]] Value get(Value index) const;
  void set(Value index, Value value) const;

 private:
  Value array_;
};

/// A value that can change across the turns of a loop.
class Variable {
 public:
  explicit Variable(Value initial);
  [[nodiscard]] Value get() const;
  void set(Value value) const;

 private:
  Value array_;
};

}  // namespace sgc::ir
