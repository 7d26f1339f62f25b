#include "compiler/codegen/compact_body.h"

#include <llvm/IR/IRBuilder.h>

#include <array>
#include <set>

namespace sgc::codegen {
namespace {

using ir::Id;
using ir::Instruction;
using ir::Op;
using ir::Type;
using llvm::Value;
using sg::Word;
using Operands = std::array<Value*, 3>;

/// For each value, the last instruction that can read it. A value from outside a loop must last to the loop's end.
std::vector<Id> last_uses(const ir::Kernel& kernel) {
  std::vector<Id> last(kernel.body.size());
  std::vector<Id> open_loops;
  for (Id id = 0; id < std::ssize(last); id++) {
    last[id] = id;
    for (const Id operand : kernel.body[id].operands) last[operand] = id;
    if (kernel.body[id].op == Op::Loop) open_loops.push_back(id);
    if (kernel.body[id].op != Op::End) continue;
    for (Id outer = 0; outer < open_loops.back(); outer++)
      if (last[outer] > open_loops.back()) last[outer] = id;
    open_loops.pop_back();
  }
  return last;
}

/// The value of a vector is its offset in the frame.
class BodyEmitter {
 public:
  BodyEmitter(const ir::Kernel& kernel, llvm::Function& function, std::map<Step, int>& steps)
      : kernel_(kernel),
        function_(function),
        steps_(steps),
        builder_(llvm::BasicBlock::Create(function.getContext(), "entry", &function)),
        last_uses_(last_uses(kernel)) {
    for (const auto& [op, type, operands, immediate] : kernel.body)
      if ((op == Op::Get || op == Op::Set) && kernel.body[operands[1]].op != Op::Constant)
        arrays_in_memory_.insert(operands[0]);
  }

  Word run() {
    for (const Instruction& instruction : kernel_.body) {
      Step step{instruction.op, instruction.type, {}, instruction.immediate};
      Operands operands{};
      for (const Id operand : instruction.operands) {
        operands[step.operands.size()] = values_[operand];
        step.operands.push_back(kernel_.body[operand].type);
      }
      if (step.op == Op::Get || step.op == Op::Set) {
        operands = {element(instruction), operands[2]};
        step = step.op == Op::Get ? Step{Op::Load, step.type, {Type::Index}}
                                  : Step{Op::Store, Type::None, {Type::Index, step.operands[2]}};
      }
      values_.push_back(emit(step, operands));
    }
    builder_.CreateRetVoid();
    if (frame_bytes_ > frame_alignment << place_bits) throw std::logic_error(kernel_.name + " needs too large a frame");
    return frame_bytes_;
  }

 private:
  struct Slot {
    Word offset;
    Word bytes;
    Id busy_until;
  };
  struct OpenLoop {
    llvm::PHINode* counter;
    llvm::BasicBlock* after;
  };

  /// Loops and the commonest work on addresses stay in the body.
  Value* emit(const Step& step, const Operands& operands) {
    const auto [a, b, c] = operands;
    if (step.op == Op::Array) return a;
    if (step.op == Op::Prefetch) return nullptr;
    if (step.op == Op::Loop) return open_loop(a);
    if (step.op == Op::End) return close_loop();
    if (step.op == Op::Task) return builder_.CreatePtrToInt(function_.getArg(0), word());
    if (step.op == Op::Store && step.operands[1] == Type::Index) return builder_.CreateStore(b, pointer(a));
    if (step.type != Type::Index) return call(step, operands);
    if (step.op == Op::Constant) return builder_.getInt64(static_cast<Word>(step.immediate));
    if (step.op == Op::Add) return builder_.CreateAdd(a, b);
    if (step.op == Op::Multiply) return builder_.CreateMul(a, b);
    if (step.op == Op::Load) return builder_.CreateLoad(word(), pointer(a));
    return call(step, operands);
  }

  Value* call(const Step& step, const Operands& operands) {
    const int index = steps_.try_emplace(step, steps_.size()).first->second;
    const bool in_frame = step.type != Type::Index && step.type != Type::None;
    Value* result = in_frame ? builder_.getInt64(allocate(bytes_of(step.type))) : nullptr;
    std::array<Value*, 5> arguments{function_.getArg(2), result, operands[0], operands[1], operands[2]};
    Word places = 0;
    for (unsigned i = 0; i < packed_places; i++)
      if (Value*& offset = arguments[1 + i]; offset != nullptr && (i == 0 || step.operands[i - 1] != Type::Index))
        places |= llvm::cast<llvm::ConstantInt>(std::exchange(offset, nullptr))->getSExtValue() / frame_alignment
                  << i * place_bits;
    arguments[1] = builder_.getInt64(places);
    std::ranges::replace(arguments, nullptr, llvm::PoisonValue::get(word()));
    llvm::Type* entry = builder_.getPtrTy();
    Value* target = builder_.CreateLoad(entry, builder_.CreateConstGEP1_32(entry, function_.getArg(1), index));
    Value* returned = builder_.CreateCall(step_type(builder_.getContext()), target, arguments);
    return in_frame ? result : returned;
  }

  Value* element(const Instruction& access) {
    const Id array = access.operands[0];
    const Id index = access.operands[1];
    const Word bytes = bytes_of(kernel_.body[array].type);
    if (arrays_in_memory_.contains(array))
      return builder_.CreateAdd(values_[array], builder_.CreateMul(values_[index], builder_.getInt64(bytes)));
    Value*& offset = elements_[{array, kernel_.body[index].immediate}];
    if (offset == nullptr) offset = builder_.getInt64(extend(bytes));
    return builder_.CreateAdd(builder_.CreatePtrToInt(function_.getArg(2), word()), offset);
  }

  Value* open_loop(Value* count) {
    llvm::BasicBlock* before = builder_.GetInsertBlock();
    const auto block = [&](const char* name) {
      return llvm::BasicBlock::Create(function_.getContext(), name, &function_);
    };
    builder_.SetInsertPoint(builder_.CreateBr(block("test"))->getSuccessor(0));
    const OpenLoop& loop = loops_.emplace_back(builder_.CreatePHI(word(), 2), block("after"));
    loop.counter->addIncoming(builder_.getInt64(0), before);
    Value* done = builder_.CreateICmpEQ(loop.counter, count);
    builder_.SetInsertPoint(builder_.CreateCondBr(done, loop.after, block("loop"))->getSuccessor(1));
    return loop.counter;
  }

  Value* close_loop() {
    const auto [counter, after] = loops_.back();
    loops_.pop_back();
    counter->addIncoming(builder_.CreateAdd(counter, builder_.getInt64(1)), builder_.GetInsertBlock());
    builder_.CreateBr(counter->getParent());
    builder_.SetInsertPoint(after);
    return nullptr;
  }

  [[nodiscard]] Word bytes_of(Type type) const {
    if (type == Type::Index) return sizeof(Word);
    if (type == Type::Mask) return sg::lanes / 8;
    if (type == Type::Product) return sg::lanes * (sizeof(double) + sizeof(Word));
    return vector_bytes(type == Type::Real ? sg::Numbers::Float : kernel_.numbers);
  }

  Word extend(Word bytes) { return std::exchange(frame_bytes_, frame_bytes_ + sg::round_up(bytes, frame_alignment)); }

  /// A step reads its operands before it writes, so its result may take the place of one.
  Word allocate(Word bytes) {
    const auto id = static_cast<Id>(values_.size());
    auto slot =
        std::ranges::find_if(slots_, [&](const Slot& old) { return old.bytes == bytes && old.busy_until <= id; });
    if (slot == slots_.end()) slot = slots_.insert(slot, {extend(bytes), bytes, id});
    slot->busy_until = last_uses_[id];
    return slot->offset;
  }

  llvm::Type* word() { return builder_.getInt64Ty(); }
  Value* pointer(Value* address) { return builder_.CreateIntToPtr(address, builder_.getPtrTy()); }

  const ir::Kernel& kernel_;
  llvm::Function& function_;
  std::map<Step, int>& steps_;
  llvm::IRBuilder<> builder_;
  std::vector<Id> last_uses_;
  std::set<Id> arrays_in_memory_;
  std::vector<Value*> values_;
  std::vector<Slot> slots_;
  std::map<std::pair<Id, double>, Value*> elements_;
  std::vector<OpenLoop> loops_;
  Word frame_bytes_ = 0;
};

}  // namespace

llvm::FunctionType* step_type(llvm::LLVMContext& context) {
  llvm::Type* word = llvm::Type::getInt64Ty(context);
  return llvm::FunctionType::get(word, {llvm::PointerType::get(context, 0), word, word, word, word}, false);
}

Word emit_compact_body(const ir::Kernel& kernel, llvm::Function& function, std::map<Step, int>& steps) {
  return BodyEmitter(kernel, function, steps).run();
}

}  // namespace sgc::codegen
