#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>
#include <llvm/TargetParser/Triple.h>

#include <bit>
#include <numbers>
#include <optional>

#include "compiler/codegen/emit.h"
#include "compiler/codegen/emitter.h"
#include "runtime/cuda/device.h"

namespace sgc::codegen {
namespace {

using ir::Op;
using ir::Type;
namespace intrinsic = llvm::Intrinsic;

/// How many words into the task a load from a table lies, if that is a constant and a kernel's parameters reach so far.
std::optional<sg::Word> word_by_value(const ir::Kernel& kernel, const ir::Instruction& load) {
  constexpr sg::Word most_words = 500;  // Parameters take at most 4096 bytes.
  if (load.op != Op::Broadcast && (load.op != Op::Load || load.type != Type::Index)) return std::nullopt;
  const ir::Instruction* address = &kernel.body[load.operands[0]];
  sg::Word word = 0;
  if (address->op == Op::Add && kernel.body[address->operands[1]].op == Op::Constant) {
    word = static_cast<sg::Word>(kernel.body[address->operands[1]].immediate) / sg::Word{sizeof(sg::Word)};
    address = &kernel.body[address->operands[0]];
  }
  const bool reached = address->op == Op::Task && address->immediate != 0 && word < most_words;
  return reached ? std::optional(word) : std::nullopt;
}

class ThreadEmitter final : public Emitter {
 public:
  ThreadEmitter(const ir::Kernel& kernel, llvm::Function& function, bool gpu)
      : Emitter(kernel, function, 1),
        source_(kernel),
        gpu_(gpu),
        words_(function.arg_size() > 2 ? function.getArg(2) : nullptr),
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
    Value row = special(intrinsic::nvvm_read_ptx_sreg_ctaid_y);
    if (words_ == nullptr) task_ = builder().CreateAdd(task_, builder().CreateMul(row, thread_));
    thread_ = builder().CreateAdd(builder().CreateMul(special(intrinsic::nvvm_read_ptx_sreg_ctaid_x),
                                                      builder().getInt64(sg::cuda::block_threads)),
                                  special(intrinsic::nvvm_read_ptx_sreg_tid_x));
    if (words_ != nullptr) twin_ = builder().CreateXor(thread_, row);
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

  /// Works an address out again for a store. From the same thread number, the driver's compiler would instead keep
  /// what it had for the load, in two registers.
  Value afresh(ir::Id id) {
    const ir::Instruction& instruction = definition(id);
    if (twin_ == nullptr) return value_of(id);
    if (instruction.op == Op::Thread) return twin_;
    if (instruction.op != Op::Add && instruction.op != Op::Subtract && instruction.op != Op::Multiply)
      return value_of(id);
    return Emitter::emit(instruction, {afresh(instruction.operands[0]), afresh(instruction.operands[1])});
  }

  /// No launch changes a table while it reads it, so those loads may move past stores.
  Value load(llvm::Type* type, Value from, bool table) {
    llvm::LoadInst* value = builder().CreateAlignedLoad(type->getScalarType(), from, alignment(type));
    if (table && gpu_)
      value->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(builder().getContext(), {}));
    return as(type, value);
  }
  Value load_integer(Value address, int signed_bytes) {
    const int bytes = std::abs(signed_bytes);
    Value whole = builder().CreateAlignedLoad(builder().getIntNTy(8 * bytes), pointer(address), llvm::Align(bytes));
    return as(type_of(Type::Real),
              builder().CreateCast(signed_bytes < 0 ? llvm::Instruction::SIToFP : llvm::Instruction::UIToFP, whole,
                                   builder().getFloatTy()));
  }
  Value store(Value to, Value value) {
    return builder().CreateAlignedStore(scalar(value), to, alignment(value->getType()));
  }

  Value row_of(ir::Id array, Value first, Value index) {
    return pointer(builder().CreateAdd(first, builder().CreateMul(index, value_of(definition(array).operands[1]))));
  }
  Value in_memory(ir::Id array, Value index) override {
    return row_of(array, value_of(definition(array).operands[0]), index);
  }

  void open_lasting(ir::Id array) {
    lasting_.push_back(array);
    for (const auto& [index, slot] : registers_of(array)) {
      Value from = in_memory(array, builder().getInt64(static_cast<sg::Word>(index)));
      builder().CreateStore(load(slot->getAllocatedType(), from, false), slot);
    }
  }

  void finish() override {
    for (const ir::Id array : lasting_)
      for (const auto& [index, slot] : registers_of(array))
        store(row_of(array, afresh(definition(array).operands[0]), builder().getInt64(static_cast<sg::Word>(index))),
              builder().CreateLoad(slot->getAllocatedType(), slot));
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
        if (const auto word = word_by_value(source_, instruction); word && words_ != nullptr)
          return load(type, builder().CreateConstInBoundsGEP1_64(builder().getInt64Ty(), words_, *word), false);
        return load(type, pointer(a), instruction.op == Op::Broadcast || instruction.type == Type::Index);
      case Op::LoadInteger:
        return load_integer(a, static_cast<int>(instruction.immediate));
      case Op::LoadMasked:
        return builder().CreateMaskedLoad(type, pointer(a), alignment(type), b, c);
      case Op::Store:
        return store(pointer(afresh(instruction.operands[0])), b);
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

  const ir::Kernel& source_;
  bool gpu_;
  Value words_;  ///< The task's first words, if they come by value.
  sg::Numbers numbers_;
  Value task_;
  Value thread_;
  Value twin_ = nullptr;  ///< With one task, the same number in disguise.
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
  const bool gpu = llvm::Triple(module.getTargetTriple()).isNVPTX();
  // Parameters lie in the constant bank, where they take neither a load nor a register.
  sg::Word by_value = 0;
  for (const ir::Instruction& instruction : kernel.body)
    if (gpu) by_value = std::max(by_value, word_by_value(kernel, instruction).value_or(-1) + 1);
  std::vector<llvm::Type*> parameters{word, word};
  if (by_value > 0) parameters.push_back(llvm::PointerType::get(module.getContext(), 0));
  auto* type = llvm::FunctionType::get(llvm::Type::getVoidTy(module.getContext()), parameters, false);
  auto* function = llvm::Function::Create(type, llvm::Function::ExternalLinkage, name, module);
  function->addFnAttr(llvm::Attribute::NoUnwind);
  if (by_value > 0)
    function->addParamAttr(
        2, llvm::Attribute::getWithByValType(module.getContext(), llvm::ArrayType::get(word, by_value)));
  if (gpu) {
    annotate(function, "kernel", 1);
    annotate(function, "maxntidx", sg::cuda::block_threads);
  }
  ThreadEmitter(kernel, *function, gpu).run();
}

}  // namespace sgc::codegen
