#pragma once

#include <llvm/IR/IRBuilder.h>

#include <memory>

#include "runtime/inference/number.h"

namespace sgc::codegen {

/// The LLVM instructions for one number type, on as many lanes as a thread of the target holds.
class Arithmetic {
 public:
  using Value = llvm::Value*;

  /// A number as a double times a power of two that is 0 unless the double would overflow.
  struct Split {
    Value real;
    Value power;
  };

  Arithmetic(llvm::IRBuilder<>& builder, llvm::Type* element, unsigned width)
      : builder_(builder), type_(llvm::FixedVectorType::get(element, width)) {}
  virtual ~Arithmetic() = default;

  [[nodiscard]] llvm::FixedVectorType* type() const { return type_; }
  virtual Value constant(double value) = 0;
  virtual Value add(Value a, Value b) = 0;
  virtual Value subtract(Value a, Value b) = 0;
  virtual Value multiply(Value a, Value b) = 0;
  virtual Value divide(Value a, Value b) = 0;
  virtual Value multiply_add(Value a, Value b, Value c) = 0;
  virtual Value less(Value a, Value b) = 0;
  virtual Value to_real(Value a) = 0;
  virtual Split split(Value a) = 0;
  /// A float from 1 to 2, times a power of two.
  virtual Value join(Value factor, Value power) = 0;

  Value min(Value a, Value b) { return builder_.CreateSelect(less(a, b), a, b); }
  Value max(Value a, Value b) { return builder_.CreateSelect(less(b, a), a, b); }
  Value doublings(Value a);
  Value blend(Value old, Value fresh, Value shift);

 protected:
  [[nodiscard]] llvm::Type* lanes_of(llvm::Type* element) const { return type_->getWithNewType(element); }
  [[nodiscard]] llvm::IRBuilder<>& builder() const { return builder_; }

 private:
  llvm::IRBuilder<>& builder_;
  llvm::FixedVectorType* type_;
};

std::unique_ptr<Arithmetic> make_arithmetic(llvm::IRBuilder<>& builder, sg::Numbers numbers, unsigned width);
std::unique_ptr<Arithmetic> make_doubles(llvm::IRBuilder<>& builder, unsigned width);

}  // namespace sgc::codegen
