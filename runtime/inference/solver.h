#pragma once

#include <deque>

#include "runtime/inference/group.h"
#include "runtime/inference/propagation.h"
#include "runtime/inference/stage.h"

namespace sg::bp {

/// The messages on the CPU.
class Solver final : public Propagation {
 public:
  Solver(const Model& model, const Schedule& schedule, const Extent& extent, Numbers numbers, MemoryBudget& budget,
         Workers& workers, KernelSource& source);

  [[nodiscard]] std::span<const float> marginal(int plane) override;
  void copy_marginal(int plane, std::span<float> to) override;

 private:
  struct BlockOf {
    int index;  ///< Of a group, or of a plane.
    Word block;
  };

  void fetch_kernels(const Model& model, const Schedule& schedule, bool counting) override;
  [[nodiscard]] const Grid& grid(int plane) const override { return workspace_.grid(plane); }
  std::vector<LoadedEvidence> load(const Evidence& evidence, bool warm) override;
  void reset() override;
  int resume() override;
  void set_damping(Damping damping) override;
  void sweep(int layer, bool measure) override;
  void send_lambda(int stage) override { stages_[stage].up(workers_); }
  void send_pi(int stage, double true_edge_odds) override { stages_[stage].down(workers_, true_edge_odds, damping_); }
  void collect(std::span<Movement> symbols) override;
  Audit read_out(Counts* counts) override;
  [[nodiscard]] bool overflowed() const override { return workers_.overflowed(); }
  [[nodiscard]] bool may_have_underflowed() const override { return workers_.underflowed(); }
  [[nodiscard]] std::size_t source(const Brick& brick) override;
  [[nodiscard]] double log_inflow(const Brick& brick, std::size_t inflow) override;
  [[nodiscard]] int parent_plane(const Schedule::Edge& edge, Word parent) override;
  [[nodiscard]] std::optional<Brick> strongest_claim(int stage, const Brick& child) override;

  void write_tables();

  template <class Work>
  void for_each(const std::vector<BlockOf>& blocks, const Work& work);

  Workspace workspace_;
  Workers& workers_;
  KernelSource& source_;
  std::vector<std::array<SweepKernel, sweep_passes>> kernels_;  ///< By group.
  std::vector<Group> groups_;
  std::vector<std::vector<BlockOf>> layers_;
  std::vector<BlockOf> all_blocks_;
  std::unique_ptr<Arena> true_edges_;
  StencilCache stencils_;
  std::deque<Stage> stages_;
  Damping damping_;
  bool tables_current_ = false;
};

}  // namespace sg::bp
