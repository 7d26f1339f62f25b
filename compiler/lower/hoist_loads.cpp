#include "compiler/lower/hoist_loads.h"

#include <algorithm>

namespace sgc::lower {
namespace {

using ir::Id;
using ir::Op;

/// Each waiting load takes a register.
constexpr int most_in_flight = 64;

bool reads_table(const ir::Instruction& instruction) {
  return instruction.op == Op::Broadcast || (instruction.op == Op::Load && instruction.type == ir::Type::Index);
}

class Hoister {
 public:
  explicit Hoister(const ir::Kernel& kernel)
      : old_(kernel), result_{kernel.name, kernel.numbers, {}}, renamed_(kernel.body.size(), -1) {}

  ir::Kernel run() && {
    for (Id next = 0; next < std::ssize(old_.body);) {
      const Id end = hoist_from(next);
      while (next < end) place(next++);
    }
    return std::move(result_);
  }

 private:
  /// Places the loads of the window that starts here, and returns its end.
  Id hoist_from(Id id) {
    for (int loads = 0; id < std::ssize(old_.body) && loads < most_in_flight; id++) {
      const ir::Instruction& instruction = old_.body[id];
      if (instruction.op == Op::Loop || instruction.op == Op::End) return id + 1;
      if (instruction.op != Op::Load || reads_table(instruction) || !movable(instruction.operands[0])) continue;
      place(id);
      loads++;
    }
    return id;
  }

  [[nodiscard]] bool movable(Id id) const {
    const ir::Instruction& instruction = old_.body[id];
    return renamed_[id] >= 0 || ((info(instruction.op).pure || reads_table(instruction)) &&
                                 std::ranges::all_of(instruction.operands, [&](Id each) { return movable(each); }));
  }

  Id place(Id id) {
    if (renamed_[id] >= 0) return renamed_[id];
    ir::Instruction instruction = old_.body[id];
    for (Id& operand : instruction.operands) operand = place(operand);
    result_.body.push_back(std::move(instruction));
    return renamed_[id] = static_cast<Id>(result_.body.size() - 1);
  }

  const ir::Kernel& old_;
  ir::Kernel result_;
  std::vector<Id> renamed_;
};

}  // namespace

ir::Kernel hoist_loads(const ir::Kernel& kernel) { return Hoister(kernel).run(); }

}  // namespace sgc::lower
