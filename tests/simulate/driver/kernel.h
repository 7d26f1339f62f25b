#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "tests/simulate/driver/memory.h"

/// An interpreter for the PTX that sgc writes. It runs a block's threads in step, and checks every access to memory.
/// What it does not know, or finds wrong, it throws as std::runtime_error.
namespace sg::stand_in {

constexpr int lanes = 64;
using Mask = std::uint64_t;
using Register = std::array<std::uint64_t, lanes>;

/// The registers that every kernel starts with.
enum Special { ThreadX, BlockX, BlockY, Specials };

/// A block of threads at work.
struct Machine {
  const Memory& memory;
  std::span<std::byte> parameters;
  std::vector<Register> registers;
  Mask active = 0;
  std::int64_t bytes_moved = 0;  ///< Counting once what a whole block reads from one address.
};

struct Instruction;
using Operation = void (*)(const Instruction&, Machine&);

struct Instruction {
  Operation run = nullptr;  ///< Null for a branch.
  std::array<int, 4> operands{};
  std::int64_t offset = 0;  ///< Of an address, or a branch's target.
  int guard = -1;
  bool negated = false;
};

/// For a name such as "add.rn.f32".
Operation operation_named(std::string_view name);

struct Kernel {
  std::string name;
  std::vector<std::size_t> parameter_sizes;
  std::vector<Instruction> body;
  std::vector<std::uint64_t> registers;  ///< What each starts with. Literals have registers too.

  /// Runs a grid of blocks, in either order. Returns the bytes that it moved.
  [[nodiscard]] std::int64_t run(const Memory& memory, std::span<std::byte> parameters, unsigned columns, unsigned rows,
                                 bool backwards) const;
};

Kernel parse_kernel(std::string_view module, const std::string& name);

}  // namespace sg::stand_in
