#include <numeric>

#include "tests/simulate/driver/kernel.h"

namespace sg::stand_in {
namespace {

Mask passing(const Instruction& instruction, const Machine& machine) {
  if (instruction.guard < 0) return machine.active;
  Mask set = 0;
  for (int lane = 0; lane < lanes; lane++) set |= (machine.registers[instruction.guard][lane] & 1) << lane;
  return machine.active & (instruction.negated ? ~set : set);
}

/// Threads that have parted wait for one another at the earliest instruction that any has reached.
void run_block(std::span<const Instruction> body, Machine& machine) {
  std::map<std::int64_t, Mask> waiting{{0, ~Mask{0}}};
  while (waiting.begin()->first < std::ssize(body)) {
    std::int64_t next = waiting.begin()->first;
    Mask active = waiting.begin()->second;
    waiting.erase(waiting.begin());
    machine.active = active;
    const std::int64_t stop = waiting.empty() ? std::ssize(body) : waiting.begin()->first;
    for (; next < stop && body[next].run != nullptr; next++) body[next].run(body[next], machine);
    if (next < stop) {
      const Mask taken = passing(body[next], machine);
      if (taken != 0) waiting[body[next].offset] |= taken;
      active &= ~taken;
      next++;
    }
    if (active != 0) waiting[next] |= active;
  }
}

}  // namespace

std::int64_t Kernel::run(const Memory& memory, std::span<std::byte> parameters, unsigned columns, unsigned rows,
                         bool backwards) const {
  Machine machine{memory, parameters, std::vector<Register>(registers.size())};
  for (std::size_t i = 0; i < registers.size(); i++) machine.registers[i].fill(registers[i]);
  std::iota(machine.registers[ThreadX].begin(), machine.registers[ThreadX].end(), 0);
  const std::uint64_t blocks = std::uint64_t{columns} * rows;
  for (std::uint64_t turn = 0; turn < blocks; turn++) {
    const std::uint64_t block = backwards ? blocks - 1 - turn : turn;
    machine.registers[BlockX].fill(block % columns);
    machine.registers[BlockY].fill(block / columns);
    run_block(body, machine);
  }
  return machine.bytes_moved;
}

}  // namespace sg::stand_in
