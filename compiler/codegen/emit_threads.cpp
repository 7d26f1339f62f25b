#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>
#include <llvm/TargetParser/Triple.h>

#include <bit>
#include <numbers>

#include "compiler/codegen/emit.h"
#include "compiler/codegen/emitter.h"
#include "runtime/cuda/device.h"

namespace sgc::codegen {
namespace {

using ir::Op;
using ir::Type;
namespace intrinsic = llvm::Intrinsic;

class ThreadEmitter final : public Emitter {
 public:
  ThreadEmitter(const ir::Kernel& kernel, llvm::Function& function, bool gpu)
      : Emitter(kernel, function, 1),
        gpu_(gpu),
        numbers_(kernel.numbers),
        task_(function.getArg(0)),
        thread_(function.getArg(1)),
        peak_(make_register(builder().getInt32Ty())),
        underflowed_(make_register(type_of(Type::Mask))) {
    builder().CreateStore(builder().getInt32(0), peak_);
    builder().CreateStore(llvm::Constant::getNullValue(type_of(Type::Mask)), underflowed_);
    if (!gpu) return;
    const auto special = [&](intrinsic::ID which) {
      return builder().CreateZExt(builder().CreateIntrinsic(which, {}, {}), builder().getInt64Ty());
    };
    task_ = builder().CreateAdd(task_, builder().CreateMul(special(intrinsic::nvvm_read_ptx_sreg_ctaid_y), thread_));
    thread_ = builder().CreateAdd(builder().CreateMul(special(intrinsic::nvvm_read_ptx_sreg_ctaid_x),
                                                      builder().getInt64(sg::cuda::block_threads)),
                                  special(intrinsic::nvvm_read_ptx_sreg_tid_x));
  }

 private:
  Value scalar(Value value) {
    return value->getType()->isVectorTy() ? builder().CreateExtractElement(value, 0UL) : value;
  }
  Value as(llvm::Type* type, Value value) { return type->isVectorTy() ? builder().CreateVectorSplat(1, value) : value; }

  Value pointer(Value address) {
    constexpr unsigned global_memory = 1;
    return builder().CreateIntToPtr(address, builder().getPtrTy(gpu_ ? global_memory : 0));
  }

  /// No launch changes a table while it reads it, so those loads may move past stores.
  Value load(llvm::Type* type, Value from, bool table) {
    llvm::LoadInst* value = builder().CreateAlignedLoad(type->getScalarType(), from, alignment(type));
    if (table && gpu_)
      value->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(builder().getContext(), {}));
    return as(type, value);
  }
  Value store(Value to, Value value) {
    return builder().CreateAlignedStore(scalar(value), to, alignment(value->getType()));
  }

  Value in_memory(ir::Id array, Value index) override {
    const std::vector<ir::Id>& memory = definition(array).operands;
    return pointer(builder().CreateAdd(value_of(memory[0]), builder().CreateMul(index, value_of(memory[1]))));
  }

  template <class Visit>
  void for_each_register(ir::Id array, const Visit& visit) {
    for (const auto& [index, slot] : registers_of(array))
      visit(slot, in_memory(array, builder().getInt64(static_cast<sg::Word>(index))));
  }

  void open_lasting(ir::Id array) {
    lasting_.push_back(array);
    for_each_register(array, [&](llvm::AllocaInst* slot, Value memory) {
      builder().CreateStore(load(slot->getAllocatedType(), memory, false), slot);
    });
  }

  void finish() override {
    for (const ir::Id array : lasting_)
      for_each_register(array, [&](llvm::AllocaInst* slot, Value memory) {
        store(memory, builder().CreateLoad(slot->getAllocatedType(), slot));
      });
  }

  /// A GPU has no overflow flag. Infinity and NaN spread until a division, a cap, a blend or a product hides them, so
  /// those keep the largest bits that they have been given.
  void watch(Value number) {
    if (numbers_ == sg::Numbers::Wide) return;
    builder().CreateStore(builder().CreateBinaryIntrinsic(intrinsic::umax, peak(), high_bits(number)), peak_);
  }
  Value high_bits(Value number) {
    const unsigned width = number->getType()->getScalarSizeInBits();
    Value bits = builder().CreateBitCast(scalar(number), builder().getIntNTy(width));
    return builder().CreateTrunc(builder().CreateLShr(bits, width - 32), builder().getInt32Ty());
  }
  Value overflowed() {
    Value limit = arithmetic(Type::Number).constant(numbers_ == sg::Numbers::Float ? 0x1p126 : 0x1p1022);
    return as(type_of(Type::Mask), builder().CreateICmpUGE(peak(), high_bits(limit)));
  }

  /// Notes a double that came out tiny, though it should not be zero if `a` and `b` are above `floor`.
  Value watch_tiny(Value result, Value a, Value b, double floor = 0) {
    if (numbers_ != sg::Numbers::Double) return result;
    Arithmetic& math = arithmetic(Type::Double);
    Value nonzero = builder().CreateAnd(math.less(math.constant(floor), a), math.less(math.constant(floor), b));
    Value lost = builder().CreateAnd(nonzero, math.less(result, math.constant(std::numeric_limits<double>::min())));
    builder().CreateStore(builder().CreateOr(lost, builder().CreateLoad(lost->getType(), underflowed_)), underflowed_);
    return result;
  }
  Value peak() { return builder().CreateLoad(builder().getInt32Ty(), peak_); }

  /// Divisors lie between 1 and the watch's limit, so the hardware's reciprocal and one correction are enough.
  Value quotient(Value a, Value b) {
    Arithmetic& math = arithmetic(Type::Real);
    Value reciprocal = as(math.type(), builder().CreateIntrinsic(intrinsic::nvvm_rcp_approx_ftz_f, {}, {scalar(b)}));
    Value guess = math.multiply(a, reciprocal);
    return math.multiply_add(math.multiply_add(builder().CreateFNeg(b), guess, a), reciprocal, guess);
  }

  /// Positions fit 32 bits, where division is far quicker.
  Value divide_positions(Value a, Value b) {
    llvm::Type* narrow = builder().getInt32Ty();
    return builder().CreateZExt(
        builder().CreateUDiv(builder().CreateTrunc(a, narrow), builder().CreateTrunc(b, narrow)), a->getType());
  }

  Value convert(Value value, llvm::Type* to) {
    value = scalar(value);
    return as(to, builder().CreateCast(llvm::CastInst::getCastOpcode(value, true, to->getScalarType(), true), value,
                                       to->getScalarType()));
  }

  /// 2 atanh((f - 1) / (f + 1)) for the fraction f, plus the power.
  Value log(Value value, Type type) {
    constexpr int fraction_bits = std::numeric_limits<double>::digits - 1;
    constexpr int terms = 15;
    Arithmetic& math = arithmetic(Type::Double);
    const auto [real, power] = type == Type::Product ? Arithmetic::Split{builder().CreateExtractValue(value, 0),
                                                                         builder().CreateExtractValue(value, 1)}
                                                     : arithmetic(type).split(value);
    Value bits = builder().CreateBitCast(real, power->getType());
    Value fraction_word = builder().CreateOr(builder().CreateAnd(bits, (std::uint64_t{1} << fraction_bits) - 1),
                                             std::bit_cast<std::uint64_t>(1.0));
    Value whole =
        builder().CreateAdd(power, builder().CreateAShr(builder().CreateSub(bits, fraction_word), fraction_bits));
    Value fraction = builder().CreateBitCast(fraction_word, math.type());
    Value ratio = math.divide(math.subtract(fraction, math.constant(1)), math.add(fraction, math.constant(1)));
    Value square = math.multiply(ratio, ratio);
    Value series = math.constant(0);
    for (int term = terms; term >= 0; term--)
      series = math.multiply_add(series, square, math.constant(2.0 / (2 * term + 1)));
    return math.multiply_add(convert(whole, math.type()), math.constant(std::numbers::ln2),
                             math.multiply(series, ratio));
  }

  Value exp(Value nats) {
    constexpr int terms = 10;
    constexpr auto limit = static_cast<double>(sg::Wide::bias);
    Arithmetic& math = arithmetic(Type::Double);
    Value doublings = math.multiply(nats, math.constant(std::numbers::log2e));
    doublings = math.min(math.max(doublings, math.constant(-limit)), math.constant(limit));
    Value whole = builder().CreateUnaryIntrinsic(intrinsic::floor, doublings);
    Value rest = math.multiply(math.subtract(doublings, whole), math.constant(std::numbers::ln2));
    Value series = math.constant(1);
    for (int term = terms; term > 0; term--)
      series = math.multiply_add(series, math.multiply(rest, math.constant(1.0 / term)), math.constant(1));
    return arithmetic(Type::Number)
        .join(convert(series, type_of(Type::Real)), convert(whole, lanes_of(builder().getInt64Ty())));
  }

  Value emit(const ir::Instruction& instruction, const Operands& operands) override {
    const auto [a, b, c] = operands;
    llvm::Type* type = type_of(instruction.type);
    switch (instruction.op) {
      case Op::Task:
        return task_;
      case Op::Thread:
        return thread_;
      case Op::Convert:
        return convert(a, type);
      case Op::Log:
        return log(a, definition(instruction.operands[0]).type);
      case Op::Exp:
        return watch_tiny(exp(a), a, a, -std::numeric_limits<double>::infinity());
      case Op::Claim:
        return builder().CreateAtomicRMW(llvm::AtomicRMWInst::Add, pointer(a), builder().getInt64(1), alignment(type),
                                         llvm::AtomicOrdering::Monotonic);
      case Op::Overflowed:
        return overflowed();
      case Op::Underflowed:
        return builder().CreateLoad(type, underflowed_);
      case Op::Prefetch:
        return nullptr;
      case Op::Multiply:
      case Op::MultiplyAdd:
        if (instruction.type == Type::Number) return watch_tiny(Emitter::emit(instruction, operands), a, b);
        break;
      case Op::Load:
      case Op::Broadcast:
        return load(type, pointer(a), instruction.op == Op::Broadcast || instruction.type == Type::Index);
      case Op::LoadMasked:
        return builder().CreateMaskedLoad(type, pointer(a), alignment(type), b, c);
      case Op::Store:
        return store(pointer(a), b);
      case Op::StoreMasked:
        return builder().CreateMaskedStore(b, pointer(a), alignment(b->getType()), c);
      case Op::Divide:
        if (instruction.type == Type::Index && !llvm::isa<llvm::Constant>(b)) return divide_positions(a, b);
        if (instruction.type != Type::Number) break;
        watch(b);
        if (gpu_ && numbers_ == sg::Numbers::Float) return quotient(a, b);
        return watch_tiny(Emitter::emit(instruction, operands), a, b);
      case Op::Min:
        if (instruction.type == Type::Number && llvm::isa<llvm::Constant>(b)) watch(a);
        break;
      case Op::Grow:
        watch(c);
        [[fallthrough]];
      case Op::Blend:
        watch(b);
        break;
      case Op::Array:
        if (instruction.immediate != 0) open_lasting(next_id());
        break;
      default:
        break;
    }
    return Emitter::emit(instruction, operands);
  }

  bool gpu_;
  sg::Numbers numbers_;
  Value task_;
  Value thread_;
  llvm::AllocaInst* peak_;
  llvm::AllocaInst* underflowed_;
  std::vector<ir::Id> lasting_;
};

void annotate(llvm::Function* function, const char* key, unsigned value) {
  llvm::LLVMContext& context = function->getContext();
  function->getParent()
      ->getOrInsertNamedMetadata("nvvm.annotations")
      ->addOperand(llvm::MDNode::get(
          context, {llvm::ValueAsMetadata::get(function), llvm::MDString::get(context, key),
                    llvm::ValueAsMetadata::get(llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), value))}));
}

}  // namespace

void emit_thread_kernel(const ir::Kernel& kernel, const std::string& name, llvm::Module& module) {
  llvm::Type* word = llvm::Type::getInt64Ty(module.getContext());
  auto* type = llvm::FunctionType::get(llvm::Type::getVoidTy(module.getContext()), {word, word}, false);
  auto* function = llvm::Function::Create(type, llvm::Function::ExternalLinkage, name, module);
  function->addFnAttr(llvm::Attribute::NoUnwind);
  const bool gpu = llvm::Triple(module.getTargetTriple()).isNVPTX();
  if (gpu) {
    annotate(function, "kernel", 1);
    annotate(function, "maxntidx", sg::cuda::block_threads);
  }
  ThreadEmitter(kernel, *function, gpu).run();
}

}  // namespace sgc::codegen
