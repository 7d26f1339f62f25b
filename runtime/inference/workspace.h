#pragma once

#include <vector>

#include "runtime/inference/kernels.h"
#include "runtime/inference/ports.h"
#include "runtime/inference/propagation.h"

namespace sg::bp {

/// What the groups and stages of one solver share.
struct Workspace {
  const Model* model = nullptr;
  const Schedule* schedule = nullptr;
  Numbers numbers = Numbers::Float;
  MemoryBudget& budget;
  Arena arena{budget, "the messages"};
  std::vector<Tiling> tilings;      ///< By group.
  std::vector<PlaneArrays> planes;  ///< By plane.
  std::byte* ones = nullptr;        ///< One vector.
  std::vector<Kernel> link_kernels;

  [[nodiscard]] const Tiling& tiling(int plane) const { return tilings[schedule->nodes[plane].group]; }
  [[nodiscard]] const Grid& grid(int plane) const { return tiling(plane).grid; }
  [[nodiscard]] Word number(double value) const { return encode(numbers, value); }
  [[nodiscard]] Word bytes(Word count) const { return count * number_bytes(numbers); }

  template <std::size_t Size>
  void run(LinkPass pass, const std::array<Word, Size>& task) const {
    link_kernels[static_cast<int>(pass)](task.data());
  }
};

/// Of one vector of floats.
double sum_of_lanes(const void* reals);

/// The natural log of a stored Bethe product; see cell::Totals.
double log_of_product(const std::byte* product);

}  // namespace sg::bp
