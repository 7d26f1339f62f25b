#include "compiler/codegen/emit.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <bit>
#include <map>
#include <set>

#include "compiler/codegen/arithmetic.h"

namespace sgc::codegen {
namespace {

using ir::Id;
using ir::Instruction;
using ir::Op;
using ir::Type;
using llvm::Value;

class Emitter {
 public:
  Emitter(const ir::Kernel& kernel, llvm::Function& function)
      : kernel_(kernel),
        function_(function),
        builder_(llvm::BasicBlock::Create(function.getContext(), "entry", &function)),
        numbers_(make_arithmetic(builder_, kernel.numbers, sg::lanes)),
        reals_(make_arithmetic(builder_, sg::Numbers::Float, sg::lanes)) {
    for (const Instruction& instruction : kernel.body)
      if ((instruction.op == Op::Get || instruction.op == Op::Set) &&
          kernel.body[instruction.operands[1]].op != Op::Constant)
        arrays_in_memory_.insert(instruction.operands[0]);
  }

  void run() {
    for (const Instruction& instruction : kernel_.body) values_.push_back(emit(instruction));
    builder_.CreateRetVoid();
    std::vector<llvm::AllocaInst*> registers;
    for (llvm::Instruction& instruction : function_.getEntryBlock())
      if (auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) registers.push_back(slot);
    llvm::DominatorTree dominators(function_);
    llvm::PromoteMemToReg(registers, dominators);
  }

 private:
  struct OpenLoop {
    llvm::PHINode* counter;
    Value* count;
    llvm::BasicBlock* after;
  };

  static llvm::Type* lanes_of(llvm::Type* element) { return llvm::FixedVectorType::get(element, sg::lanes); }

  llvm::Type* type_of(Type type) {
    switch (type) {
      case Type::Mask:
        return lanes_of(builder_.getInt1Ty());
      case Type::Number:
        return numbers_->type();
      case Type::Real:
        return reals_->type();
      case Type::Product:
        return llvm::StructType::get(lanes_of(builder_.getDoubleTy()), lanes_of(builder_.getInt64Ty()));
      default:
        return builder_.getInt64Ty();
    }
  }

  Arithmetic& arithmetic(Type type) { return type == Type::Real ? *reals_ : *numbers_; }
  Value* pointer(Value* address) { return builder_.CreateIntToPtr(address, builder_.getPtrTy()); }
  Value* from_bits(Value* bits) {
    return builder_.CreateBitCast(builder_.CreateTrunc(bits, builder_.getIntNTy(sg::lanes)), type_of(Type::Mask));
  }

  Value* constant(Type type, double value) {
    if (type == Type::Number || type == Type::Real) return arithmetic(type).constant(value);
    if (type == Type::Product)
      return llvm::ConstantStruct::getAnon({llvm::ConstantFP::get(lanes_of(builder_.getDoubleTy()), value),
                                            llvm::Constant::getNullValue(lanes_of(builder_.getInt64Ty()))});
    if (type == Type::Index) return builder_.getInt64(static_cast<sg::Word>(value));
    std::vector<llvm::Constant*> bits(sg::lanes);
    for (int lane = 0; lane < sg::lanes; lane++)
      bits[lane] = builder_.getInt1((static_cast<int>(value) >> lane & 1) != 0);
    return llvm::ConstantVector::get(bits);
  }

  /// The lanes before `end`.
  Value* first_lanes(Value* end) {
    Value* low = builder_.CreateBinaryIntrinsic(llvm::Intrinsic::smax, end, builder_.getInt64(0));
    Value* count = builder_.CreateBinaryIntrinsic(llvm::Intrinsic::smin, low, builder_.getInt64(sg::lanes));
    return builder_.CreateSub(builder_.CreateShl(builder_.getInt64(1), count), builder_.getInt64(1));
  }

  Value* swap(Value* value, int distance) {
    std::vector<int> order(sg::lanes);
    for (int lane = 0; lane < sg::lanes; lane++) order[lane] = lane ^ distance;
    return builder_.CreateShuffleVector(value, order);
  }

  /// Keeps the double in [1, 2) by moving its exponent into the integer.
  Value* grow(Value* product, Value* up, Value* down) {
    constexpr int fraction_bits = std::numeric_limits<double>::digits - 1;
    constexpr auto one_bits = std::bit_cast<std::uint64_t>(1.0);
    const auto [numerator, up_power] = numbers_->split(up);
    const auto [denominator, down_power] = numbers_->split(down);
    Value* one = llvm::ConstantFP::get(numerator->getType(), 1);
    Value* factor = builder_.CreateFDiv(builder_.CreateFAdd(numerator, one), builder_.CreateFAdd(denominator, one));
    Value* bits = builder_.CreateBitCast(builder_.CreateFMul(builder_.CreateExtractValue(product, 0), factor),
                                         up_power->getType());
    Value* fraction = builder_.CreateOr(builder_.CreateAnd(bits, (std::uint64_t{1} << fraction_bits) - 1), one_bits);
    Value* gained = builder_.CreateAShr(builder_.CreateSub(bits, fraction), fraction_bits);
    Value* power = builder_.CreateAdd(builder_.CreateExtractValue(product, 1),
                                      builder_.CreateAdd(gained, builder_.CreateSub(up_power, down_power)));
    product = builder_.CreateInsertValue(product, builder_.CreateBitCast(fraction, one->getType()), 0);
    return builder_.CreateInsertValue(product, power, 1);
  }

  Value* element(const Instruction& access) {
    const Id array = access.operands[0];
    llvm::Type* type = type_of(kernel_.body[array].type);
    if (arrays_in_memory_.contains(array))
      return builder_.CreateGEP(type, pointer(values_[array]), values_[access.operands[1]]);
    llvm::AllocaInst*& slot = elements_[{array, kernel_.body[access.operands[1]].immediate}];
    if (slot == nullptr) slot = llvm::IRBuilder<>(&function_.front(), function_.front().begin()).CreateAlloca(type);
    return slot;
  }

  Value* open_loop(Value* count) {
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

  Value* close_loop() {
    const auto [counter, count, after] = loops_.back();
    loops_.pop_back();
    Value* next = builder_.CreateAdd(counter, builder_.getInt64(1), "", true, true);
    counter->addIncoming(next, builder_.GetInsertBlock());
    builder_.CreateCondBr(builder_.CreateICmpEQ(next, count), after, counter->getParent());
    after->insertInto(&function_);
    builder_.SetInsertPoint(after);
    return nullptr;
  }

  Value* emit(const Instruction& instruction) {
    std::array<Value*, 3> operands{};
    for (std::size_t i = 0; i < instruction.operands.size(); i++) operands[i] = values_[instruction.operands[i]];
    const auto [a, b, c] = operands;
    const bool index = instruction.type == Type::Index;
    Arithmetic& math = arithmetic(instruction.type);
    const llvm::Align align(sizeof(float));
    switch (instruction.op) {
      case Op::Task:
        return builder_.CreatePtrToInt(function_.getArg(0), builder_.getInt64Ty());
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
        return math.max(a, b);
      case Op::Abs:
        return builder_.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, a);
      case Op::And:
        return builder_.CreateAnd(a, b);
      case Op::Less:
        return arithmetic(kernel_.body[instruction.operands[0]].type).less(a, b);
      case Op::Select:
        return builder_.CreateSelect(a, b, c);
      case Op::Blend:
        return math.blend(a, b, c);
      case Op::Swap:
        return swap(a, static_cast<int>(instruction.immediate));
      case Op::ToReal:
        return numbers_->to_real(a);
      case Op::FromBits:
        return from_bits(a);
      case Op::ToBits:
        return builder_.CreateZExt(builder_.CreateBitCast(a, builder_.getIntNTy(sg::lanes)), builder_.getInt64Ty());
      case Op::LaneRange:
        return from_bits(builder_.CreateAnd(first_lanes(b), builder_.CreateNot(first_lanes(a))));
      case Op::Grow:
        return grow(a, b, c);
      case Op::Load:
        return builder_.CreateAlignedLoad(type_of(instruction.type), pointer(a), align);
      case Op::LoadMasked:
        return builder_.CreateMaskedLoad(c->getType(), pointer(a), align, b, c);
      case Op::Broadcast:
        return builder_.CreateVectorSplat(sg::lanes,
                                          builder_.CreateAlignedLoad(math.type()->getElementType(), pointer(a), align));
      case Op::Store:
        return builder_.CreateAlignedStore(b, pointer(a), align);
      case Op::StoreMasked:
        return builder_.CreateMaskedStore(b, pointer(a), align, c);
      case Op::Prefetch:  // For reading, into the second-level cache.
        return builder_.CreateIntrinsic(llvm::Intrinsic::prefetch, {builder_.getPtrTy()},
                                        {pointer(a), builder_.getInt32(0), builder_.getInt32(2), builder_.getInt32(1)});
      case Op::Array:
        return a;
      case Op::Get:
        return builder_.CreateAlignedLoad(type_of(instruction.type), element(instruction), align);
      case Op::Set:
        return builder_.CreateAlignedStore(c, element(instruction), align);
      case Op::Loop:
        return open_loop(a);
      case Op::End:
        return close_loop();
    }
    return nullptr;
  }

  const ir::Kernel& kernel_;
  llvm::Function& function_;
  llvm::IRBuilder<> builder_;
  std::unique_ptr<Arithmetic> numbers_;
  std::unique_ptr<Arithmetic> reals_;
  std::vector<Value*> values_;
  std::set<Id> arrays_in_memory_;
  std::map<std::pair<Id, double>, llvm::AllocaInst*> elements_;
  std::vector<OpenLoop> loops_;
};

}  // namespace

llvm::Function* emit_kernel(const ir::Kernel& kernel, const std::string& name, llvm::Module& module) {
  llvm::LLVMContext& context = module.getContext();
  auto* type = llvm::FunctionType::get(llvm::Type::getVoidTy(context), {llvm::PointerType::get(context, 0)}, false);
  auto* function = llvm::Function::Create(type, llvm::Function::ExternalLinkage, name, module);
  function->addFnAttr(llvm::Attribute::NoUnwind);
  function->addFnAttr("min-legal-vector-width", "512");
  Emitter(kernel, *function).run();
  return function;
}

}  // namespace sgc::codegen
