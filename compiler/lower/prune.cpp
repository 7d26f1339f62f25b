#include "compiler/lower/prune.h"

namespace sgc::lower {

using ir::Id;
using ir::Op;

ir::Kernel prune(const ir::Kernel& kernel) {
  std::vector<std::vector<Id>> needs(kernel.body.size());
  std::vector<Id> pending;
  std::vector<Id> loops;
  for (Id id = 0; id < std::ssize(kernel.body); id++) {
    const ir::Instruction& instruction = kernel.body[id];
    needs[id] = instruction.operands;
    if (!loops.empty()) needs[id].push_back(loops.back());
    if (instruction.op == Op::Store || instruction.op == Op::StoreMasked || instruction.op == Op::Prefetch)
      pending.push_back(id);
    if (instruction.op == Op::Array && instruction.immediate != 0) pending.push_back(id);
    if (instruction.op == Op::Set) needs[instruction.operands[0]].push_back(id);
    if (instruction.op == Op::Loop) loops.push_back(id);
    if (instruction.op == Op::End) {
      needs[loops.back()].push_back(id);
      loops.pop_back();
    }
  }

  std::vector<bool> live(kernel.body.size());
  while (!pending.empty()) {
    const Id id = pending.back();
    pending.pop_back();
    if (live[id]) continue;
    live[id] = true;
    pending.insert(pending.end(), needs[id].begin(), needs[id].end());
  }

  ir::Kernel result{kernel.name, kernel.numbers, {}};
  std::vector<Id> renamed(kernel.body.size());
  for (Id id = 0; id < std::ssize(kernel.body); id++) {
    if (!live[id]) continue;
    renamed[id] = static_cast<Id>(result.body.size());
    for (Id& operand : result.body.emplace_back(kernel.body[id]).operands) operand = renamed[operand];
  }
  return result;
}

}  // namespace sgc::lower
