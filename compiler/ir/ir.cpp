#include "compiler/ir/ir.h"

#include <fmt/core.h>

#include <array>
#include <stdexcept>

namespace sgc::ir {
namespace {

constexpr auto ops = std::to_array<OpInfo>({
    {"task", "I:", true},
    {"constant", "T:", true},
    {"add", "T:TT", true},
    {"subtract", "T:TT", true},
    {"multiply", "T:TT", true},
    {"divide", "T:TT", true},
    {"multiply_add", "T:TTT", true},
    {"min", "T:TT", true},
    {"max", "T:TT", true},
    {"abs", "T:T", true},
    {"and", "T:TT", true},
    {"less", "M:TT", true},
    {"select", "T:MTT", true},
    {"blend", "N:NNI", true},
    {"swap", "T:T", true},
    {"to_real", "R:N", true},
    {"doublings", "R:N", true},
    {"from_bits", "M:I", true},
    {"to_bits", "I:M", true},
    {"lane_range", "M:II", true},
    {"grow", "P:PNN", true},
    {"load", "T:I", false},
    {"load_masked", "T:IMT", false},
    {"broadcast", "N:I", false},
    {"store", "-:IT", false},
    {"store_masked", "-:ITM", false},
    {"prefetch", "-:I", false},
    {"thread", "I:", true},
    {"load_integer", "R:I", false},
    {"convert", "T:*", true},
    {"log", "D:*", true},
    {"exp", "N:D", true},
    {"claim", "I:I", false},
    {"overflowed", "M:", false},
    {"underflowed", "M:", false},
    {"array", "T:II", false},
    {"get", "T:AI", false},
    {"set", "-:AIT", false},
    {"loop", "I:I", false},
    {"end", "-:", false},
});
static_assert(ops.size() == static_cast<std::size_t>(Op::End) + 1);

constexpr std::string_view type_initials = "-IMNRPD";
constexpr std::array type_names{"", "index", "mask", "number", "real", "product", "double"};

bool has_signature(const Kernel& kernel, const Instruction& instruction) {
  Type variable = Type::None;
  const auto fits = [&](char expected, Type type) {
    if (expected == '*') return type != Type::None;
    if (expected != 'T' && expected != 'A') return type_initials[static_cast<int>(type)] == expected;
    if (variable == Type::None) variable = type;
    return type == variable && type != Type::None;
  };
  const std::string_view signature = info(instruction.op).signature;
  const bool bare_array = instruction.op == Op::Array && instruction.operands.size() < 2;
  if (instruction.operands.size() + 2 != signature.size() && !bare_array) return false;
  for (std::size_t i = 0; i < instruction.operands.size(); i++) {
    const Instruction& operand = kernel.body[instruction.operands[i]];
    if (!fits(signature[i + 2], operand.type) || (signature[i + 2] == 'A') != (operand.op == Op::Array)) return false;
  }
  return fits(signature[0], instruction.type);
}

}  // namespace

const OpInfo& info(Op op) { return ops[static_cast<std::size_t>(op)]; }

void verify(const Kernel& kernel) {
  std::vector<bool> visible(kernel.body.size());
  std::vector<Id> open_loops;
  const auto require = [&](bool holds, Id id, std::string_view what) {
    if (!holds) throw std::logic_error(fmt::format("kernel {}: %{} {}", kernel.name, id, what));
  };
  for (Id id = 0; id < std::ssize(kernel.body); id++) {
    const Instruction& instruction = kernel.body[id];
    for (const Id operand : instruction.operands)
      require(operand >= 0 && operand < id && visible[operand], id, "uses a value that is out of scope");
    require(has_signature(kernel, instruction), id, "has operands of the wrong type");
    visible[id] = true;
    if (instruction.op == Op::Loop) open_loops.push_back(id);
    if (instruction.op != Op::End) continue;
    require(!open_loops.empty(), id, "ends no loop");
    std::fill(visible.begin() + open_loops.back(), visible.begin() + id, false);
    open_loops.pop_back();
  }
  if (!open_loops.empty()) require(false, open_loops.back(), "is never ended");
}

std::string to_text(const Kernel& kernel) {
  std::string text = fmt::format("kernel {} over {}\n", kernel.name, name_of(kernel.numbers));
  std::size_t depth = 1;
  for (Id id = 0; id < std::ssize(kernel.body); id++) {
    const auto& [op, type, operands, immediate] = kernel.body[id];
    if (op == Op::End) depth--;
    text.append(2 * depth, ' ');
    if (type != Type::None) text += fmt::format("%{}: {} = ", id, type_names[static_cast<int>(type)]);
    text += info(op).name;
    for (const Id operand : operands) text += fmt::format(" %{}", operand);
    if (op == Op::Constant || op == Op::Swap) text += fmt::format(" {}", immediate);
    text += '\n';
    if (op == Op::Loop) depth++;
  }
  return text;
}

}  // namespace sgc::ir
