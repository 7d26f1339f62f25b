#include "compiler/codegen/emit.h"

#include <llvm/IR/Module.h>

#include "compiler/codegen/emitter.h"

namespace sgc::codegen {
namespace {

using ir::Op;

class VectorEmitter final : public Emitter {
 public:
  VectorEmitter(const ir::Kernel& kernel, llvm::Function& function)
      : Emitter(kernel, function, sg::lanes), task_(function.getArg(0)) {}

 private:
  Value pointer(Value address) { return builder().CreateIntToPtr(address, builder().getPtrTy()); }

  Value in_memory(ir::Id array, Value index) override {
    return builder().CreateGEP(type_of(definition(array).type), pointer(value_of(array)), index);
  }

  /// The lanes before `end`.
  Value first_lanes(Value end) {
    Value low = builder().CreateBinaryIntrinsic(llvm::Intrinsic::smax, end, builder().getInt64(0));
    Value count = builder().CreateBinaryIntrinsic(llvm::Intrinsic::smin, low, builder().getInt64(sg::lanes));
    return builder().CreateSub(builder().CreateShl(builder().getInt64(1), count), builder().getInt64(1));
  }

  Value swap(Value value, int distance) {
    std::vector<int> order(sg::lanes);
    for (int lane = 0; lane < sg::lanes; lane++) order[lane] = lane ^ distance;
    return builder().CreateShuffleVector(value, order);
  }

  Value emit(const ir::Instruction& instruction, const Operands& operands) override {
    const auto [a, b, c] = operands;
    llvm::Type* type = type_of(instruction.type);
    const llvm::Align align(sizeof(float));
    switch (instruction.op) {
      case Op::Task:
        return builder().CreatePtrToInt(task_, type);
      case Op::Swap:
        return swap(a, static_cast<int>(instruction.immediate));
      case Op::LaneRange:
        return Emitter::emit({Op::FromBits, ir::Type::Mask},
                             {builder().CreateAnd(first_lanes(b), builder().CreateNot(first_lanes(a)))});
      case Op::Load:
        return builder().CreateAlignedLoad(type, pointer(a), align);
      case Op::LoadMasked:
        return builder().CreateMaskedLoad(type, pointer(a), align, b, c);
      case Op::Broadcast:
        return builder().CreateVectorSplat(sg::lanes,
                                           builder().CreateAlignedLoad(type->getScalarType(), pointer(a), align));
      case Op::Store:
        return builder().CreateAlignedStore(b, pointer(a), align);
      case Op::StoreMasked:
        return builder().CreateMaskedStore(b, pointer(a), align, c);
      case Op::Prefetch:  // For reading, into the second-level cache.
        return builder().CreateIntrinsic(
            llvm::Intrinsic::prefetch, {builder().getPtrTy()},
            {pointer(a), builder().getInt32(0), builder().getInt32(2), builder().getInt32(1)});
      default:
        return Emitter::emit(instruction, operands);
    }
  }

  Value task_;
};

}  // namespace

llvm::Function* emit_kernel(const ir::Kernel& kernel, const std::string& name, llvm::Module& module) {
  llvm::LLVMContext& context = module.getContext();
  auto* type = llvm::FunctionType::get(llvm::Type::getVoidTy(context), {llvm::PointerType::get(context, 0)}, false);
  auto* function = llvm::Function::Create(type, llvm::Function::ExternalLinkage, name, module);
  function->addFnAttr(llvm::Attribute::NoUnwind);
  function->addFnAttr("min-legal-vector-width", "512");
  VectorEmitter(kernel, *function).run();
  return function;
}

}  // namespace sgc::codegen
