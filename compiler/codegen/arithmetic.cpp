#include "compiler/codegen/arithmetic.h"

#include <bit>
#include <cmath>
#include <limits>

namespace sgc::codegen {
namespace {

using sg::Wide;
using sg::Word;

constexpr Word double_bias = 1023;

class FloatArithmetic final : public Arithmetic {
 public:
  using Arithmetic::Arithmetic;

  Value constant(double value) override { return llvm::ConstantFP::get(type(), value); }
  Value add(Value a, Value b) override { return builder().CreateFAdd(a, b); }
  Value subtract(Value a, Value b) override { return builder().CreateFSub(a, b); }
  Value multiply(Value a, Value b) override { return builder().CreateFMul(a, b); }
  Value divide(Value a, Value b) override { return builder().CreateFDiv(a, b); }
  Value multiply_add(Value a, Value b, Value c) override {
    return builder().CreateIntrinsic(llvm::Intrinsic::fmuladd, {type()}, {a, b, c});
  }
  Value less(Value a, Value b) override { return builder().CreateFCmpOLT(a, b); }
  Value to_real(Value a) override {
    if (type()->getScalarType()->isFloatTy()) return a;
    const Value clamped = min(max(a, constant(std::numeric_limits<float>::min())), constant(1e38));
    return builder().CreateFPTrunc(builder().CreateSelect(less(constant(0), a), clamped, a),
                                   lanes_of(builder().getFloatTy()));
  }
  Split split(Value a) override {
    return {builder().CreateFPExt(a, lanes_of(builder().getDoubleTy())),
            llvm::Constant::getNullValue(lanes_of(builder().getInt64Ty()))};
  }
  Value join(Value factor, Value power) override {
    llvm::Type* doubles = lanes_of(builder().getDoubleTy());
    const auto whole = [&](Word value) { return llvm::ConstantInt::getSigned(power->getType(), value); };
    power = builder().CreateBinaryIntrinsic(llvm::Intrinsic::smin, power, whole(double_bias));
    power = builder().CreateBinaryIntrinsic(llvm::Intrinsic::smax, power, whole(-double_bias));
    const Value scale =
        builder().CreateShl(builder().CreateAdd(power, whole(double_bias)), std::numeric_limits<double>::digits - 1);
    return builder().CreateFPCast(
        builder().CreateFMul(builder().CreateFPExt(factor, doubles), builder().CreateBitCast(scale, doubles)), type());
  }
};

/// sg::Wide. Mantissas go through floats in [1, 2), and the change in the float's bits is added to the exponents'.
class WideArithmetic final : public Arithmetic {
 public:
  WideArithmetic(llvm::IRBuilder<>& builder, unsigned width) : Arithmetic(builder, builder.getInt64Ty(), width) {}

  Value constant(double value) override { return bits(Wide::from(value).bits); }

  Value add(Value a, Value b) override {
    const Value high = max(a, b);
    const Value low = min(a, b);
    const Value sum = rebuild(exponent(high), builder().CreateFAdd(mantissa(high), aligned(low, high)));
    return builder().CreateSelect(is_zero(low), high, min(sum, bits(Wide::largest)));
  }

  Value subtract(Value a, Value b) override {
    const Value low = min(a, b);
    const Value difference = rebuild(exponent(a), builder().CreateFSub(mantissa(a), aligned(low, a)));
    const Value nonzero = builder().CreateSelect(is_zero(low), a, max(difference, bits(0)));
    return builder().CreateSelect(less(b, a), nonzero, bits(0));
  }

  Value multiply(Value a, Value b) override {
    const Value power = builder().CreateAdd(exponent(a), builder().CreateSub(exponent(b), bits(Wide::one)));
    return in_range(rebuild(power, builder().CreateFMul(mantissa(a), mantissa(b))), min(a, b));
  }

  Value divide(Value a, Value b) override {
    const Value power = builder().CreateAdd(exponent(a), builder().CreateSub(bits(Wide::one), exponent(b)));
    return in_range(rebuild(power, builder().CreateFDiv(mantissa(a), mantissa(b))), a);
  }

  Value multiply_add(Value a, Value b, Value c) override { return add(multiply(a, b), c); }
  Value less(Value a, Value b) override { return builder().CreateICmpSLT(a, b); }

  Value to_real(Value a) override {
    const Value clamped = min(max(a, constant(std::numeric_limits<float>::min())), constant(1e38));
    const Value narrowed = builder().CreateSub(clamped, bits(Wide::one - float_one));
    return as_float(builder().CreateSelect(is_zero(a), bits(0), narrowed));
  }

  Split split(Value a) override {
    constexpr int extra_bits = std::numeric_limits<double>::digits - std::numeric_limits<float>::digits;
    const Value excess = max(builder().CreateSub(exponent(a), constant(0x1p200)), bits(0));
    const Value clamped = max(builder().CreateSub(a, excess), constant(0x1p-200));
    const Value rebased = builder().CreateSub(clamped, bits(Wide::one - (double_bias << Wide::fraction_bits)));
    return {builder().CreateBitCast(builder().CreateShl(rebased, extra_bits), lanes_of(builder().getDoubleTy())),
            builder().CreateLShr(excess, Wide::fraction_bits)};
  }

  Value join(Value factor, Value power) override {
    const Value biased = min(max(builder().CreateAdd(power, bits(Wide::bias)), bits(0)), bits(2 * Wide::bias));
    return in_range(rebuild(builder().CreateShl(biased, Wide::fraction_bits), factor), biased);
  }

 private:
  static constexpr Word float_one = std::bit_cast<std::int32_t>(1.0F);

  Value bits(Word value) { return llvm::ConstantInt::getSigned(type(), value); }
  Value is_zero(Value a) { return builder().CreateICmpEQ(a, bits(0)); }
  Value exponent(Value a) { return builder().CreateAnd(a, bits(~Wide::fraction_mask)); }
  Value as_float(Value word) {
    return builder().CreateBitCast(builder().CreateTrunc(word, lanes_of(builder().getInt32Ty())),
                                   lanes_of(builder().getFloatTy()));
  }
  Value mantissa(Value a) {
    return as_float(builder().CreateOr(builder().CreateAnd(a, bits(Wide::fraction_mask)), bits(float_one)));
  }

  /// The mantissa of `low` on the scale of `high`.
  Value aligned(Value low, Value high) {
    const Value gap = max(builder().CreateSub(low, exponent(high)), bits(-(Word{40} << Wide::fraction_bits)));
    return as_float(builder().CreateAdd(gap, bits(float_one)));
  }

  Value rebuild(Value power, Value factor) {
    const Value word = builder().CreateZExt(builder().CreateBitCast(factor, lanes_of(builder().getInt32Ty())), type());
    return builder().CreateAdd(power, builder().CreateSub(word, bits(float_one)));
  }

  Value in_range(Value result, Value factor) {
    return builder().CreateSelect(is_zero(factor), bits(0), min(max(result, bits(0)), bits(Wide::largest)));
  }
};

}  // namespace

Arithmetic::Value Arithmetic::doublings(Value a) {
  const auto above_one = [&](Value number) {
    llvm::Type* integers = llvm::VectorType::getInteger(type_);
    const Value bits =
        builder_.CreateSub(builder_.CreateBitCast(number, integers), builder_.CreateBitCast(constant(1), integers));
    return builder_.CreateSIToFP(bits, lanes_of(builder_.getFloatTy()));
  };
  return builder_.CreateFDiv(above_one(a), above_one(constant(2)));
}

// The bits of either number type are close to a logarithm, so this is a geometric mean without a root.
Arithmetic::Value Arithmetic::blend(Value old, Value fresh, Value shift) {
  llvm::Type* integers = llvm::VectorType::getInteger(type_);
  const Value from = builder_.CreateBitCast(old, integers);
  const Value to = builder_.CreateBitCast(fresh, integers);
  const Value amount =
      builder_.CreateVectorSplat(type_->getNumElements(), builder_.CreateTrunc(shift, integers->getScalarType()));
  const Value moved = builder_.CreateAdd(from, builder_.CreateAShr(builder_.CreateSub(to, from), amount));
  const Value smaller = builder_.CreateBinaryIntrinsic(llvm::Intrinsic::smin, from, to);
  return builder_.CreateBitCast(builder_.CreateSelect(builder_.CreateIsNull(smaller), to, moved), type_);
}

std::unique_ptr<Arithmetic> make_arithmetic(llvm::IRBuilder<>& builder, sg::Numbers numbers, unsigned width) {
  if (numbers == sg::Numbers::Wide) return std::make_unique<WideArithmetic>(builder, width);
  return std::make_unique<FloatArithmetic>(
      builder, numbers == sg::Numbers::Float ? builder.getFloatTy() : builder.getDoubleTy(), width);
}

std::unique_ptr<Arithmetic> make_doubles(llvm::IRBuilder<>& builder, unsigned width) {
  return std::make_unique<FloatArithmetic>(builder, builder.getDoubleTy(), width);
}

}  // namespace sgc::codegen
