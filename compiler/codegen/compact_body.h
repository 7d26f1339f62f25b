#pragma once

#include <map>

#include "compiler/ir/ir.h"

namespace llvm {
class Function;
class FunctionType;
class LLVMContext;
}  // namespace llvm

namespace sgc::codegen {

/// An instruction, with its operands' types in place of its operands.
struct Step {
  ir::Op op;
  ir::Type type;
  std::vector<ir::Type> operands;
  double immediate = 0;
  auto operator<=>(const Step&) const = default;
};

/// A step takes the frame, a word of places in it, and for each operand an offset or, for an index, its value. To
/// keep calls short, the word holds the offsets of the result and the first two operands instead, in that order from
/// its lowest bits and in units of the frame's alignment. It returns its result if that is an index.
llvm::FunctionType* step_type(llvm::LLVMContext& context);

constexpr sg::Word frame_alignment = 64;
constexpr unsigned packed_places = 3;
constexpr unsigned place_bits = 10;

/// Fills `void function(task, table, frame)`, and returns how many bytes of frame it needs. `steps` has each step's
/// place in the table, and gains those that are new.
sg::Word emit_compact_body(const ir::Kernel& kernel, llvm::Function& function, std::map<Step, int>& steps);

}  // namespace sgc::codegen
