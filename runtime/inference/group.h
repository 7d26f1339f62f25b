#pragma once

#include <array>
#include <span>

#include "runtime/inference/borders.h"
#include "runtime/inference/counts.h"
#include "runtime/inference/workspace.h"

namespace sg::bp {

/// The messages of one group of planes. Different blocks may be worked on at the same time.
class Group {
 public:
  Group(Workspace& workspace, int index);

  [[nodiscard]] const Tiling& tiling() const { return workspace_.tilings[index_]; }
  [[nodiscard]] const Schedule::Group& plan() const { return workspace_.schedule->groups[index_]; }

  /// Writes the tables for the workspace's current numbers and ports.
  void bind(const std::array<SweepKernel, sweep_passes>& kernels, std::span<const PlanePorts> ports);

  /// Allocates the copy of the cells that Damping::between_cells needs.
  void prepare_damping(Damping damping);

  void reset(Word block);
  void forget_damping(Word block);
  void take_inputs(Word block) const;
  void sweep(Word block, SweepPass pass, Damping damping);
  void give_outputs(Word block) const;
  void give_marginals(Word block) const;

  /// Adds what the measuring sweeps since the last call found, by symbol.
  void collect(std::span<Movement> symbols);
  void collect(Audit& audit) const;
  /// Fills in its planes and their narrow slots, after a Count pass.
  void collect(Counts& counts) const;

  /// log π of a local edge of the parents at one grid point.
  [[nodiscard]] double local_message(int edge, Word brick) const;

  /// All that a group takes beside its planes' arrays and its borders.
  static Word bytes(const Schedule& schedule, const Schedule::Group& plan, const Tiling& tiling, Numbers numbers);

 private:
  struct Block {
    std::byte* cells = nullptr;  ///< The first cell inside the halo.
    std::byte* copy = nullptr;
    std::byte* tape = nullptr;
    std::byte* scratch = nullptr;
    std::byte* statistics = nullptr;
    std::byte* totals = nullptr;
    std::byte* counts = nullptr;
    Offset size{};
    std::array<std::vector<Word>, 3> inside;
    Word round = 0;
    bool used = false;
  };

  [[nodiscard]] Word cell_bytes() const { return plan().cell_vectors * vector_bytes(workspace_.numbers); }
  [[nodiscard]] std::byte* allocate_cells() const;
  [[nodiscard]] static float* statistic(const Block& block, std::size_t symbol, int which);
  void find_inside(Word index, Block& block) const;

  Workspace& workspace_;
  int index_;
  std::vector<int> symbols_;
  Borders borders_;
  std::vector<Block> blocks_;
  std::array<Kernel, sweep_passes> kernels_{};
  std::array<std::vector<Word>, sweep_passes> tables_;
};

}  // namespace sg::bp
