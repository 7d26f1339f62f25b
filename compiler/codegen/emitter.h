#pragma once

#include <array>
#include <map>
#include <set>

#include "compiler/codegen/arithmetic.h"
#include "compiler/ir/ir.h"

namespace sgc::codegen {

/// Turns a kernel into the body of an LLVM function: the part that is the same for a CPU's vectors and a GPU's threads.
class Emitter {
 public:
  using Value = llvm::Value*;
  using Operands = std::array<Value, 3>;

  Emitter(const ir::Kernel& kernel, llvm::Function& function, unsigned width);
  virtual ~Emitter() = default;

  void run();

 protected:
  /// A target takes its own instructions, and passes the others on to this.
  virtual Value emit(const ir::Instruction& instruction, const Operands& operands);
  virtual void finish() {}

  /// The address of an element of an array that has memory.
  virtual Value in_memory(ir::Id array, Value index) = 0;

  llvm::IRBuilder<>& builder() { return builder_; }
  [[nodiscard]] const ir::Instruction& definition(ir::Id id) const { return kernel_.body[id]; }
  [[nodiscard]] Value value_of(ir::Id id) const { return values_[id]; }
  [[nodiscard]] llvm::Type* lanes_of(llvm::Type* element) const { return llvm::FixedVectorType::get(element, width_); }
  llvm::Type* type_of(ir::Type type);
  Arithmetic& arithmetic(ir::Type type);
  llvm::AllocaInst* make_register(llvm::Type* type);
  /// Memory is aligned to its elements, and no further.
  static llvm::Align alignment(llvm::Type* type) { return llvm::Align(std::max(type->getScalarSizeInBits() / 8, 4U)); }

  /// The elements of an array whose indices are all constant: each index with its register.
  std::map<double, llvm::AllocaInst*>& registers_of(ir::Id array) { return registers_[array]; }
  [[nodiscard]] ir::Id next_id() const { return static_cast<ir::Id>(values_.size()); }

 private:
  struct OpenLoop {
    llvm::PHINode* counter;
    Value count;
    llvm::BasicBlock* after;
  };

  Value constant(ir::Type type, double value);
  Value grow(Value product, Value up, Value down);
  Value element(const ir::Instruction& access);
  Value open_loop(Value count);
  Value close_loop();

  const ir::Kernel& kernel_;
  llvm::Function& function_;
  unsigned width_;
  llvm::IRBuilder<> builder_;
  std::unique_ptr<Arithmetic> numbers_;
  std::unique_ptr<Arithmetic> reals_;
  std::unique_ptr<Arithmetic> doubles_;
  std::vector<Value> values_;
  std::set<ir::Id> arrays_in_memory_;
  std::map<ir::Id, std::map<double, llvm::AllocaInst*>> registers_;
  std::vector<OpenLoop> loops_;
};

}  // namespace sgc::codegen
