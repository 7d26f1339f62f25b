#include "compiler/lower/simplify.h"

#include <cmath>
#include <limits>
#include <map>
#include <optional>
#include <set>

namespace sgc::lower {
namespace {

using ir::Id;
using ir::Instruction;
using ir::Op;
using ir::Type;

/// For each loop, the arrays that are set inside it.
std::map<Id, std::set<Id>> arrays_set_in_loops(const ir::Kernel& kernel) {
  std::map<Id, std::set<Id>> arrays;
  std::vector<Id> open;
  for (Id id = 0; id < std::ssize(kernel.body); id++) {
    const Instruction& instruction = kernel.body[id];
    if (instruction.op == Op::Loop) open.push_back(id);
    if (instruction.op == Op::End) open.pop_back();
    if (instruction.op == Op::Set)
      for (const Id loop : open)
        if (instruction.operands[0] < loop) arrays[loop].insert(instruction.operands[0]);
  }
  return arrays;
}

class Simplifier {
 public:
  explicit Simplifier(const ir::Kernel& kernel) : old_(kernel), result_{kernel.name, kernel.numbers, {}} {}

  ir::Kernel run() && {
    auto arrays_set = arrays_set_in_loops(old_);
    std::vector<Id> renamed;
    for (Instruction instruction : old_.body) {
      for (Id& operand : instruction.operands) operand = renamed[operand];
      if (instruction.op == Op::Loop) {
        for (const Id array : arrays_set[static_cast<Id>(renamed.size())]) known_.erase(renamed[array]);
        loops_.push_back(static_cast<Id>(result_.body.size()));
      }
      renamed.push_back(add(instruction));
      if (instruction.op == Op::End) leave_loop();
    }
    return std::move(result_);
  }

 private:
  struct Element {
    Id value;
    Id set_at;
  };

  void leave_loop() {
    const Id loop = loops_.back();
    loops_.pop_back();
    while (!in_scope_.empty() && in_scope_.back() > loop) {
      expressions_.erase(result_.body[in_scope_.back()]);
      in_scope_.pop_back();
    }
    known_.erase(known_.upper_bound(loop), known_.end());
    for (auto& [array, elements] : known_)
      std::erase_if(elements, [&](const auto& element) { return element.second.set_at > loop; });
    std::erase_if(known_, [](const auto& array) { return array.second.empty(); });
  }

  [[nodiscard]] std::optional<double> constant(Id id) const {
    const Instruction& instruction = result_.body[id];
    return instruction.op == Op::Constant ? std::optional(instruction.immediate) : std::nullopt;
  }
  Id make_constant(Type type, double value) { return add({Op::Constant, type, {}, value}); }

  std::optional<Id> fold_sum(Type type, Id a, Id b) {
    if (constant(a) == 0) return b;
    if (constant(b) == 0) return a;
    const auto second = constant(b);
    if (!second || type == Type::Number) return std::nullopt;
    if (const auto first = constant(a)) return make_constant(type, *first + *second);
    const Instruction inner = result_.body[a];
    if (type != Type::Index || inner.op != Op::Add) return std::nullopt;
    if (const auto first = constant(inner.operands[1]))
      return add({Op::Add, type, {inner.operands[0], make_constant(type, *first + *second)}});
    return std::nullopt;
  }

  std::optional<Id> fold_product(Id a, Id b) {
    if (constant(a) == 0 || constant(b) == 1) return a;
    if (constant(b) == 0 || constant(a) == 1) return b;
    return std::nullopt;
  }

  std::optional<Id> fold(const Instruction& instruction) {
    const std::vector<Id>& operands = instruction.operands;
    switch (instruction.op) {
      case Op::Add:
        return fold_sum(instruction.type, operands[0], operands[1]);
      case Op::Multiply:
        return fold_product(operands[0], operands[1]);
      case Op::Divide:
        if (constant(operands[1]) == 1) return operands[0];
        if (const auto a = constant(operands[0]), b = constant(operands[1]); a && b && instruction.type == Type::Index)
          return make_constant(Type::Index, std::floor(*a / *b));
        return std::nullopt;
      case Op::MultiplyAdd:
        if (const auto product = fold_product(operands[0], operands[1]))
          return add({Op::Add, instruction.type, {*product, operands[2]}});
        if (constant(operands[2]) == 0) return add({Op::Multiply, instruction.type, {operands[0], operands[1]}});
        return std::nullopt;
      case Op::Min:
        if (instruction.type == Type::Number &&
            (constant(operands[0]) == 0 || constant(operands[1]) == std::numeric_limits<double>::infinity()))
          return operands[0];
        return std::nullopt;
      case Op::FromBits:
        if (const auto bits = constant(operands[0])) return make_constant(Type::Mask, *bits);
        return std::nullopt;
      case Op::Select:
        if (constant(operands[0]) == sg::all_lanes) return operands[1];
        if (constant(operands[0]) == 0) return operands[2];
        return std::nullopt;
      case Op::Get:
        if (const auto array = known_.find(operands[0]); array != known_.end() && array->second.contains(operands[1]))
          return array->second.at(operands[1]).value;
        return std::nullopt;
      default:
        return std::nullopt;
    }
  }

  Id add(const Instruction& instruction) {
    if (const auto folded = fold(instruction)) return *folded;
    const auto id = static_cast<Id>(result_.body.size());
    if (info(instruction.op).pure) {
      const auto [found, fresh] = expressions_.emplace(instruction, id);
      if (!fresh) return found->second;
      in_scope_.push_back(id);
    }
    if (instruction.op == Op::Set) {
      std::map<Id, Element>& elements = known_[instruction.operands[0]];
      const Id index = instruction.operands[1];
      std::erase_if(elements, [&](const auto& element) { return may_alias(element.first, index); });
      elements[index] = {instruction.operands[2], id};
    }
    result_.body.push_back(instruction);
    return id;
  }

  /// Two indices differ for certain if they are one value plus different constants.
  [[nodiscard]] bool may_alias(Id a, Id b) const {
    const auto split = [&](Id index) {
      const Instruction& instruction = result_.body[index];
      if (const auto value = constant(index)) return std::pair(-1, *value);
      const auto offset = instruction.op == Op::Add ? constant(instruction.operands[1]) : std::nullopt;
      return offset ? std::pair(instruction.operands[0], *offset) : std::pair(index, 0.0);
    };
    return split(a).first != split(b).first || split(a).second == split(b).second;
  }

  const ir::Kernel& old_;
  ir::Kernel result_;
  std::map<Instruction, Id> expressions_;
  std::vector<Id> in_scope_;
  std::map<Id, std::map<Id, Element>> known_;  ///< By array, then by index.
  std::vector<Id> loops_;
};

}  // namespace

ir::Kernel simplify(const ir::Kernel& kernel) { return Simplifier(kernel).run(); }

}  // namespace sgc::lower
