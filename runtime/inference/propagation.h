#pragma once

#include <limits>
#include <optional>

#include "runtime/inference/engine.h"
#include "runtime/inference/number.h"
#include "runtime/inference/schedule.h"

namespace sg {
class GpuArrays;
}

namespace sg::bp {

using Evidence = std::vector<std::span<const float>>;  ///< Log ratios, by plane.

/// How far messages move towards their new values.
struct Damping {
  int halvings = 0;             ///< For local edges and true edges, whose last π is at hand.
  bool between_cells = false;   ///< The other edges too, at the price of a copy of every cell.
  bool terminals_only = false;  ///< Of those, only the ones into terminals: damping the rest slows every chain.

  /// How many of a cell's edges that point one way are damped through the copy.
  [[nodiscard]] int copied_edges(const Schedule::Group& group, bool ahead) const {
    if (!between_cells) return 0;
    if (terminals_only) return ahead ? group.ahead_to_terminals : group.behind_to_terminals;
    return ahead ? group.ahead : group.behind;
  }
  /// The odds below which a parent gives up its true edges: well under the threshold, or it could flicker for ever.
  /// Only true edges are damped, so in a damped run it keeps them.
  [[nodiscard]] double release(double threshold) const { return halvings > 0 ? 0 : threshold / 4; }
  bool operator==(const Damping&) const = default;
};

/// A symbol's expected count, and how much of it moved.
struct Movement {
  double change = 0;
  double mass = 0;
  double bricks = 0;
};

/// What a read-out found, in natural logs.
struct Audit {
  double log_evidence = 0;
  /// The odds of a brick that was meant to be certain.
  double weakest_certainty = std::numeric_limits<double>::infinity();
  double strongest_message = -std::numeric_limits<double>::infinity();
};

struct LoadedEvidence {
  double log_correction = 0;  ///< What to add to the log evidence for the ratios that were capped.
  double largest = 0;         ///< Of the log ratios as loaded, and at least 0.
};

/// Belief propagation for one model and image size in one number type: the order in which messages are sent, when to
/// stop, and whether to trust the result. A subclass holds the messages on its device.
class Propagation {
 public:
  Propagation(const Propagation&) = delete;
  Propagation& operator=(const Propagation&) = delete;
  virtual ~Propagation() = default;

  /// Needed before the first run; it may compile. The schedule must have the same edges as the last.
  void bind(const Model& model, const Schedule& schedule, bool counting);

  /// Returns nothing if the number type's range was not enough.
  virtual std::optional<Summary> run(const Evidence& evidence, const InferOptions& options, double true_edge_odds);

  [[nodiscard]] const Counts& counts() const { return counts_; }
  [[nodiscard]] virtual std::span<const float> marginal(int plane) = 0;
  virtual void copy_marginal(int plane, std::span<float> to) = 0;
  [[nodiscard]] std::optional<Brick> likeliest_parent(const Brick& brick);

 protected:
  explicit Propagation(Numbers numbers) : numbers_(numbers) {}

  virtual void fetch_kernels(const Model& model, const Schedule& schedule, bool counting) = 0;
  [[nodiscard]] virtual const Grid& grid(int plane) const = 0;

  /// Returns what it found in each plane.
  virtual std::vector<LoadedEvidence> load(const Evidence& evidence, bool warm) = 0;
  virtual void reset() = 0;
  /// Goes on from the messages that a read-out left, and returns the sweeps that this took.
  virtual int resume() = 0;

  virtual void set_damping(Damping damping) = 0;
  /// Groups with edges between cells sweep there and back. For the others the pass only says whether to measure.
  virtual void sweep(int layer, bool measure) = 0;
  virtual void send_lambda(int stage) = 0;
  virtual void send_pi(int stage, double true_edge_odds) = 0;

  /// Adds what the measuring sweeps since the last call found, by symbol.
  virtual void collect(std::span<Movement> symbols) = 0;
  /// `counts`, if any, has a plane for each of the model's.
  virtual Audit read_out(Counts* counts) = 0;

  /// Since the last cold start, as far as the last collect() or read_out().
  [[nodiscard]] virtual bool overflowed() const = 0;
  [[nodiscard]] virtual bool may_have_underflowed() const = 0;

  /// For a brick with narrow parents, the read-out's number of the strongest; see cell::Brick.
  [[nodiscard]] virtual std::size_t source(const Brick& brick) = 0;
  /// The log of the larger of the two ports of one of a brick's inflows.
  [[nodiscard]] virtual double log_inflow(const Brick& brick, std::size_t inflow) = 0;
  /// The plane that an edge's π came from, which for a pool's total is its strongest member's.
  [[nodiscard]] virtual int parent_plane(const Schedule::Edge& edge, Word /*parent*/) { return edge.parent; }
  [[nodiscard]] virtual std::optional<Brick> strongest_claim(int stage, const Brick& child) = 0;

 private:
  struct Layer {
    bool has_outflow = false;
    bool stale = true;  ///< Its inputs have changed since its last sweep.
    bool measured = false;
  };

  void sweep_layer(int index, bool measure);
  void send_up(int layer, int stage);
  void start();
  void round(double true_edge_odds);
  [[nodiscard]] bool trusted(const Audit& audit, std::span<const LoadedEvidence> planes) const;

  Numbers numbers_;
  const Model* model_ = nullptr;
  const Schedule* schedule_ = nullptr;
  std::vector<Layer> layers_;
  std::vector<bool> stale_stages_;  ///< Their children have changed since λ was last sent.
  Counts counts_;
  bool warm_ = false;  ///< The messages are those that a read-out left.
};

struct MemoryBudget;

/// A device other than the CPU. Safe to call from several threads.
class Accelerator {
 public:
  virtual ~Accelerator() = default;

  /// Throws Error, with the amount needed, if the device or the budget lacks the memory.
  virtual std::unique_ptr<Propagation> make_solver(const Model& model, const Schedule& schedule, const Extent& extent,
                                                   Numbers numbers, MemoryBudget& budget) = 0;
  virtual std::shared_ptr<GpuArrays> make_arrays() = 0;
  virtual Word free_memory() = 0;
};

}  // namespace sg::bp
