#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/inference/number.h"

/// The message-passing IR: straight-line SSA with counted loops, over vectors of sg::lanes bricks. A kernel for
/// a GPU has one lane instead, and many threads run it, each with indices of its own.
namespace sgc::ir {

enum class Type : std::uint8_t {
  None,
  Index,    ///< One 64-bit integer for all lanes: a count, an offset or an address.
  Mask,     ///< A bit a lane.
  Number,   ///< Non-negative odds, in the kernel's number type.
  Real,     ///< A float, whatever the number type.
  Product,  ///< A running product of unbounded range, precise enough for a million factors near 1.
  Double,
};

enum class Op : std::uint8_t {
  Task,      ///< The address of the kernel's argument. If `immediate` is 1, a GPU also gets its words by value.
  Constant,  ///< `immediate`, converted to the type; for a mask, its bits.
  Add,
  Subtract,  ///< For numbers the first operand must not be the smaller.
  Multiply,
  Divide,
  MultiplyAdd,
  Min,
  Max,
  Abs,
  And,
  Less,
  Select,
  Blend,      ///< (old, new, k): 2^-k of the way from old to new on a log scale; new if either is zero.
  Swap,       ///< Each lane takes the value of lane ^ immediate.
  ToReal,     ///< Positive numbers stay positive.
  Doublings,  ///< Roughly log2, rising with its operand.
  FromBits,
  ToBits,
  LaneRange,  ///< The lanes from the first operand up to, but without, the second.
  Grow,       ///< (product, a, b): product × (1 + a) / (1 + b).
  Load,
  LoadMasked,  ///< (address, mask, value for the other lanes)
  Broadcast,   ///< One number from memory, in every lane.
  Store,
  StoreMasked,
  Prefetch,  ///< A hint that a vector will be needed; the address need not be valid.
  // From here to Underflowed, only for threads.
  Thread,       ///< The thread's number within its task.
  LoadInteger,  ///< As a real. `immediate` is its size in bytes, negative if it has a sign.
  Convert,      ///< Between indices, reals and doubles.
  Log,          ///< Of a number or a product. Accurate from 2^-200 up.
  Exp,          ///< Of a double.
  Claim,        ///< Adds 1 to the word at an address, atomically, and gives what it held.
  Overflowed,   ///< Whether a number has passed its range in this thread in a way that could be lost from sight.
  Underflowed,  ///< Whether a double has fallen below its range in this thread. Floats are not watched.
  /// Private storage. Its operands, if any, are memory for it in case an index is not constant, and the bytes from one
  /// element to the next. If `immediate` is 1 the array starts from that memory and ends in it.
  Array,
  Get,
  Set,
  Loop,  ///< Repeats up to the matching End; its value counts from 0.
  End,
};

using Id = int;

struct Instruction {
  Op op = Op::Constant;
  Type type = Type::None;  ///< Of its value; for an array, of the elements.
  std::vector<Id> operands;
  double immediate = 0;
  auto operator<=>(const Instruction&) const = default;
};

struct Kernel {
  std::string name;
  sg::Numbers numbers = sg::Numbers::Float;
  std::vector<Instruction> body;  ///< An instruction's position is its value's id.
};

struct OpInfo {
  std::string_view name;
  /// The result, a colon, then the operands: I, M, N, R, P and D by initial, - for none, * for any type, T for any one
  /// type, and A for an array of T.
  std::string_view signature;
  bool pure;  ///< Depends on its operands alone.
};
const OpInfo& info(Op op);

/// Throws std::logic_error if types or scopes are broken.
void verify(const Kernel& kernel);

std::string to_text(const Kernel& kernel);

}  // namespace sgc::ir
