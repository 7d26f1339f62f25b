#include "compiler/codegen/emitter.h"

#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <bit>
#include <stdexcept>

namespace sgc::codegen {

using ir::Id;
using ir::Instruction;
using ir::Op;
using ir::Type;

Emitter::Emitter(const ir::Kernel& kernel, llvm::Function& function, unsigned width)
    : kernel_(kernel),
      function_(function),
      width_(width),
      builder_(llvm::BasicBlock::Create(function.getContext(), "entry", &function)),
      numbers_(make_arithmetic(builder_, kernel.numbers, width)),
      reals_(make_arithmetic(builder_, sg::Numbers::Float, width)),
      doubles_(make_doubles(builder_, width)) {
  const auto is_access = [](const Instruction& instruction) {
    return instruction.op == Op::Get || instruction.op == Op::Set;
  };
  for (const Instruction& instruction : kernel.body)
    if (is_access(instruction) && definition(instruction.operands[1]).op != Op::Constant)
      arrays_in_memory_.insert(instruction.operands[0]);
  for (const Instruction& instruction : kernel.body) {
    if (!is_access(instruction) || arrays_in_memory_.contains(instruction.operands[0])) continue;
    llvm::AllocaInst*& slot = registers_[instruction.operands[0]][definition(instruction.operands[1]).immediate];
    if (slot == nullptr) slot = make_register(type_of(definition(instruction.operands[0]).type));
  }
}

void Emitter::run() {
  for (const Instruction& instruction : kernel_.body) {
    Operands operands{};
    for (std::size_t i = 0; i < instruction.operands.size(); i++) operands[i] = values_[instruction.operands[i]];
    values_.push_back(emit(instruction, operands));
  }
  finish();
  builder_.CreateRetVoid();
  std::vector<llvm::AllocaInst*> registers;
  for (llvm::Instruction& instruction : function_.getEntryBlock())
    if (auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) registers.push_back(slot);
  llvm::DominatorTree dominators(function_);
  llvm::PromoteMemToReg(registers, dominators);
}

llvm::Type* Emitter::type_of(Type type) {
  switch (type) {
    case Type::Mask:
      return lanes_of(builder_.getInt1Ty());
    case Type::Number:
    case Type::Real:
    case Type::Double:
      return arithmetic(type).type();
    case Type::Product:
      return llvm::StructType::get(doubles_->type(), lanes_of(builder_.getInt64Ty()));
    default:
      return builder_.getInt64Ty();
  }
}

Arithmetic& Emitter::arithmetic(Type type) {
  if (type == Type::Double) return *doubles_;
  return type == Type::Real ? *reals_ : *numbers_;
}

llvm::AllocaInst* Emitter::make_register(llvm::Type* type) {
  return llvm::IRBuilder<>(&function_.front(), function_.front().begin()).CreateAlloca(type);
}

Emitter::Value Emitter::constant(Type type, double value) {
  if (type == Type::Product)
    return llvm::ConstantStruct::getAnon({llvm::ConstantFP::get(doubles_->type(), value),
                                          llvm::Constant::getNullValue(lanes_of(builder_.getInt64Ty()))});
  if (type == Type::Index) return builder_.getInt64(static_cast<sg::Word>(value));
  if (type != Type::Mask) return arithmetic(type).constant(value);
  std::vector<llvm::Constant*> bits(width_);
  for (unsigned lane = 0; lane < width_; lane++)
    bits[lane] = builder_.getInt1((static_cast<int>(value) >> lane & 1) != 0);
  return llvm::ConstantVector::get(bits);
}

/// Keeps the double in [1, 2) by moving its exponent into the integer.
Emitter::Value Emitter::grow(Value product, Value up, Value down) {
  constexpr int fraction_bits = std::numeric_limits<double>::digits - 1;
  constexpr auto one_bits = std::bit_cast<std::uint64_t>(1.0);
  const auto [numerator, up_power] = numbers_->split(up);
  const auto [denominator, down_power] = numbers_->split(down);
  Value one = doubles_->constant(1);
  Value factor = builder_.CreateFDiv(builder_.CreateFAdd(numerator, one), builder_.CreateFAdd(denominator, one));
  Value bits =
      builder_.CreateBitCast(builder_.CreateFMul(builder_.CreateExtractValue(product, 0), factor), up_power->getType());
  Value fraction = builder_.CreateOr(builder_.CreateAnd(bits, (std::uint64_t{1} << fraction_bits) - 1), one_bits);
  Value gained = builder_.CreateAShr(builder_.CreateSub(bits, fraction), fraction_bits);
  Value power = builder_.CreateAdd(builder_.CreateExtractValue(product, 1),
                                   builder_.CreateAdd(gained, builder_.CreateSub(up_power, down_power)));
  product = builder_.CreateInsertValue(product, builder_.CreateBitCast(fraction, one->getType()), 0);
  return builder_.CreateInsertValue(product, power, 1);
}

Emitter::Value Emitter::element(const Instruction& access) {
  const Id array = access.operands[0];
  if (arrays_in_memory_.contains(array)) return in_memory(array, values_[access.operands[1]]);
  return registers_[array][definition(access.operands[1]).immediate];
}

Emitter::Value Emitter::open_loop(Value count) {
  llvm::BasicBlock* before = builder_.GetInsertBlock();
  auto* body = llvm::BasicBlock::Create(builder_.getContext(), "loop", &function_);
  auto* after = llvm::BasicBlock::Create(builder_.getContext(), "after");
  builder_.CreateCondBr(builder_.CreateIsNull(count), after, body);
  builder_.SetInsertPoint(body);
  llvm::PHINode* counter = builder_.CreatePHI(count->getType(), 2);
  counter->addIncoming(builder_.getInt64(0), before);
  loops_.push_back({counter, count, after});
  return counter;
}

Emitter::Value Emitter::close_loop() {
  const auto [counter, count, after] = loops_.back();
  loops_.pop_back();
  if (llvm::isa<llvm::ZExtInst>(count) && llvm::cast<llvm::ZExtInst>(count)->getSrcTy()->isIntegerTy(1)) {
    builder_.CreateBr(after);  // A loop that runs at most once is a branch.
  } else {
    Value next = builder_.CreateAdd(counter, builder_.getInt64(1), "", true, true);
    counter->addIncoming(next, builder_.GetInsertBlock());
    builder_.CreateCondBr(builder_.CreateICmpEQ(next, count), after, counter->getParent());
  }
  after->insertInto(&function_);
  builder_.SetInsertPoint(after);
  return nullptr;
}

Emitter::Value Emitter::emit(const Instruction& instruction, const Operands& operands) {
  const auto [a, b, c] = operands;
  const bool index = instruction.type == Type::Index;
  Arithmetic& math = arithmetic(instruction.type);
  switch (instruction.op) {
    case Op::Constant:
      return constant(instruction.type, instruction.immediate);
    case Op::Add:
      return index ? builder_.CreateAdd(a, b) : math.add(a, b);
    case Op::Subtract:
      return index ? builder_.CreateSub(a, b) : math.subtract(a, b);
    case Op::Multiply:
      return index ? builder_.CreateMul(a, b) : math.multiply(a, b);
    case Op::Divide:
      return index ? builder_.CreateUDiv(a, b) : math.divide(a, b);
    case Op::MultiplyAdd:
      return math.multiply_add(a, b, c);
    case Op::Min:
      return index ? builder_.CreateBinaryIntrinsic(llvm::Intrinsic::smin, a, b) : math.min(a, b);
    case Op::Max:
      return index ? builder_.CreateBinaryIntrinsic(llvm::Intrinsic::smax, a, b) : math.max(a, b);
    case Op::Abs:
      return builder_.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, a);
    case Op::And:
      return builder_.CreateAnd(a, b);
    case Op::Less:
      if (const Type type = definition(instruction.operands[0]).type; type != Type::Index)
        return arithmetic(type).less(a, b);
      return builder_.CreateVectorSplat(width_, builder_.CreateICmpSLT(a, b));
    case Op::Select:
      return builder_.CreateSelect(b->getType()->isVectorTy() ? a : builder_.CreateExtractElement(a, 0UL), b, c);
    case Op::Blend:
      return math.blend(a, b, c);
    case Op::Doublings:
      return numbers_->doublings(a);
    case Op::ToReal:
      return numbers_->to_real(a);
    case Op::FromBits:
      return builder_.CreateBitCast(builder_.CreateTrunc(a, builder_.getIntNTy(width_)), type_of(Type::Mask));
    case Op::ToBits:
      return builder_.CreateZExt(builder_.CreateBitCast(a, builder_.getIntNTy(width_)), builder_.getInt64Ty());
    case Op::Grow:
      return grow(a, b, c);
    case Op::Array:
      return a;
    case Op::Get:
      return builder_.CreateAlignedLoad(type_of(instruction.type), element(instruction), alignment(math.type()));
    case Op::Set:
      return builder_.CreateAlignedStore(c, element(instruction), alignment(c->getType()));
    case Op::Loop:
      return open_loop(a);
    case Op::End:
      return close_loop();
    default:
      throw std::logic_error("kernel " + kernel_.name + " cannot use " + std::string(info(instruction.op).name));
  }
}

}  // namespace sgc::codegen
