#pragma once

#include <deque>
#include <optional>

#include "runtime/inference/engine.h"
#include "runtime/inference/group.h"
#include "runtime/inference/stage.h"

namespace sg::bp {

using Evidence = std::vector<std::span<const float>>;  ///< Log ratios, by plane.

/// The kernels for one schedule and number type.
struct KernelSet {
  std::vector<std::array<SweepKernel, sweep_passes>> sweeps;  ///< By group.
  std::vector<Kernel> links;
};

/// All the messages of one model and image size in one number type, and the order in which they are sent.
class Solver {
 public:
  Solver(const Model& model, const Schedule& schedule, const Extent& extent, Numbers numbers, MemoryBudget& budget,
         Workers& workers);

  /// Needed before the first run. The schedule must have the same edges as the last.
  void bind(const Model& model, const Schedule& schedule, KernelSet kernels);

  /// Returns nothing if the number type's range was not enough.
  std::optional<Summary> run(const Evidence& evidence, const InferOptions& options, double true_edge_odds);

  [[nodiscard]] const Counts& counts() const { return counts_; }
  [[nodiscard]] std::span<const float> marginal(int plane) const;
  [[nodiscard]] std::optional<Brick> likeliest_parent(const Brick& brick) const;

 private:
  struct BlockOf {
    int index;  ///< Of a group, or of a plane.
    Word block;
  };

  struct Layer {
    std::vector<BlockOf> blocks;
    bool has_outflow = false;
    bool stale = true;  ///< Its inputs have changed since its last sweep.
    bool measured = false;
  };

  void write_tables();
  void load(const Evidence& evidence);
  void reset();
  void set_damping(Damping damping);
  void sweep_layer(Layer& layer, bool measure);
  void send_up(int layer, int stage);
  void round(double true_edge_odds);
  [[nodiscard]] Audit read_out(bool count);
  [[nodiscard]] bool trusted(const Audit& audit) const;

  template <class Work>
  void for_each(const std::vector<BlockOf>& blocks, const Work& work);

  Workspace workspace_;
  Workers& workers_;
  KernelSet kernels_;
  std::vector<Group> groups_;
  std::vector<Layer> layers_;
  std::vector<BlockOf> all_blocks_;
  std::unique_ptr<Arena> true_edges_;
  StencilCache stencils_;
  std::deque<Stage> stages_;
  std::vector<bool> stale_stages_;  ///< Their children have changed since λ was last sent.
  std::vector<double> largest_evidence_;
  double log_correction_ = 0;
  Counts counts_;
  Damping damping_;
  bool tables_current_ = false;
  bool warm_ = false;  ///< The messages are those that a read-out left.
};

}  // namespace sg::bp
