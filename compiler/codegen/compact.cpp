#include "compiler/codegen/compact.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace sgc::codegen {
namespace {

using ir::Id;
using ir::Op;
using ir::Type;

llvm::Function* add_function(llvm::Module& module, llvm::FunctionType* type, const std::string& name) {
  auto* function = llvm::Function::Create(type, llvm::Function::InternalLinkage, name, module);
  function->addFnAttr(llvm::Attribute::NoUnwind);
  return function;
}

/// A kernel that does one step. Its task is the result's address, then each operand's address or, for an index, value.
ir::Kernel kernel_for(const Step& step, sg::Numbers numbers) {
  ir::Kernel kernel{"step." + std::string(info(step.op).name) + "." + name_of(numbers), numbers};
  const auto add = [&](ir::Instruction instruction) {
    kernel.body.push_back(std::move(instruction));
    return static_cast<Id>(kernel.body.size()) - 1;
  };
  const auto word = [&](std::size_t index) {
    const Id offset = add({Op::Constant, Type::Index, {}, static_cast<double>(index * sizeof(sg::Word))});
    return add({Op::Load, Type::Index, {add({Op::Add, Type::Index, {add({Op::Task, Type::Index}), offset}})}});
  };
  std::vector<Id> operands;
  for (const Type type : step.operands) {
    const Id given = word(1 + operands.size());
    operands.push_back(type == Type::Index ? given : add({Op::Load, type, {given}}));
  }
  const Id destination = word(0);
  const Id result = add({step.op, step.type, operands, step.immediate});
  if (step.type != Type::None) add({Op::Store, Type::None, {destination, result}});
  return kernel;
}

llvm::Function* emit_step(const Step& step, sg::Numbers numbers, llvm::Module& module) {
  const ir::Kernel kernel = kernel_for(step, numbers);
  llvm::Function* function = add_function(module, step_type(module.getContext()), kernel.name);
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(module.getContext(), "entry", function));
  llvm::Type* word = builder.getInt64Ty();
  llvm::Value* task = builder.CreateAlloca(llvm::ArrayType::get(word, 1 + step.operands.size()));
  const auto in_frame = [&](unsigned argument) {
    llvm::Value* offset = function->getArg(argument);
    if (argument <= packed_places) {
      llvm::Value* place = builder.CreateLShr(function->getArg(1), std::uint64_t{argument - 1} * place_bits);
      offset = builder.CreateMul(builder.CreateAnd(place, (1 << place_bits) - 1), builder.getInt64(frame_alignment));
    }
    return builder.CreatePtrToInt(builder.CreatePtrAdd(function->getArg(0), offset), word);
  };
  // An index comes back in the task's first word, once that has been read.
  builder.CreateStore(step.type == Type::Index ? builder.CreatePtrToInt(task, word) : in_frame(1), task);
  for (unsigned i = 0; i < step.operands.size(); i++)
    builder.CreateStore(step.operands[i] == Type::Index ? function->getArg(2 + i) : in_frame(2 + i),
                        builder.CreateConstGEP1_32(word, task, 1 + i));
  llvm::Function* work = emit_kernel(kernel, "work", module);
  llvm::CallInst* call = builder.CreateCall(work, task);
  llvm::Value* nothing = llvm::PoisonValue::get(word);
  builder.CreateRet(step.type == Type::Index ? builder.CreateLoad(word, task) : nothing);
  llvm::InlineFunctionInfo inlining;
  if (!InlineFunction(*call, inlining).isSuccess()) throw std::logic_error("cannot inline " + kernel.name);
  function->setAttributes(work->getAttributes());
  work->eraseFromParent();
  return function;
}

}  // namespace

llvm::Function* CompactKernels::add(const ir::Kernel& kernel, const std::string& name, int variant) {
  llvm::IRBuilder<> builder(module_.getContext());
  llvm::Type* pointer = builder.getPtrTy();
  Body& body = bodies_[{number_bytes(kernel.numbers), kernel.body}];
  if (body.function == nullptr) {
    body.function = add_function(
        module_, llvm::FunctionType::get(builder.getVoidTy(), {pointer, pointer, pointer}, false), name + ".body");
    body.function->addFnAttr(llvm::Attribute::OptimizeForSize);
    body.frame_bytes = emit_compact_body(kernel, *body.function, steps_);
  }
  llvm::GlobalVariable*& table = tables_[{kernel.numbers, variant}];
  if (table == nullptr)
    table = new llvm::GlobalVariable(module_, pointer, true, llvm::GlobalValue::InternalLinkage, nullptr, "steps");

  llvm::Function* entry = add_function(module_, llvm::FunctionType::get(builder.getVoidTy(), {pointer}, false), name);
  builder.SetInsertPoint(llvm::BasicBlock::Create(module_.getContext(), "entry", entry));
  llvm::AllocaInst* frame = builder.CreateAlloca(llvm::ArrayType::get(builder.getInt8Ty(), body.frame_bytes));
  frame->setAlignment(llvm::Align(frame_alignment));
  builder.CreateCall(body.function, {entry->getArg(0), table, frame});
  builder.CreateRetVoid();
  return entry;
}

void CompactKernels::finish(const std::function<void(llvm::Function&, int variant)>& prepare) {
  for (const auto& [key, table] : tables_) {
    std::vector<llvm::Constant*> functions(steps_.size());
    for (const auto& [step, index] : steps_) {
      llvm::Function* function = emit_step(step, key.first, module_);
      prepare(*function, key.second);
      functions[index] = function;
    }
    auto* type = llvm::ArrayType::get(functions[0]->getType(), functions.size());
    table->replaceAllUsesWith(new llvm::GlobalVariable(module_, type, true, llvm::GlobalValue::InternalLinkage,
                                                       llvm::ConstantArray::get(type, functions), "steps"));
    table->eraseFromParent();
  }
}

}  // namespace sgc::codegen
