#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "runtime/grammar/grid.h"
#include "runtime/inference/counts.h"
#include "runtime/support/parallel.h"

namespace sg {

class KernelSource;

enum class Device { Cpu, Cuda };

struct EngineOptions {
  ParallelFor parallel_for;       ///< Empty: oneTBB on every core.
  std::int64_t memory_limit = 0;  ///< Bytes; 0 means most of the machine's, or all that a GPU has free.
  Device device = Device::Cpu;
};

struct Summary {
  bool converged = false;
  int sweeps = 0;
  /// How much of a symbol's expected count moved in the last round of sweeps, as a share of that count or, if less,
  /// of 1.5% of its bricks; the largest over the symbols.
  double residual = 0;
  double log_evidence = 0;
  bool wide_numbers = false;  ///< The messages left float32's range.
  double compile_ms = 0;      ///< Spent waiting for kernels; not part of inference_ms.
  double inference_ms = 0;
};

struct InferOptions {
  double tolerance = 0.01;
  int max_sweeps = 1000;
  bool warm_start = false;    ///< Start from the last run's messages.
  bool wide_numbers = false;  ///< Use the type with the widest range at once.
  bool counts = false;        ///< Sum the expected counts too. From then on, changing a spread needs no new code.
  /// A parent in a wide slot gets true edges above these odds. 0 is full message passing; unset follows the tolerance.
  std::optional<double> true_edge_odds;
  /// Called between sweeps. Returning false throws Cancelled.
  std::function<bool(const Summary&)> progress;
};

/// What inference on one image size takes, by symbol.
struct Footprint {
  struct Share {
    double bricks = 0;
    double edges = 0;
    double bytes = 0;  ///< In float32, with the caller's evidence and marginals.
  };
  std::vector<Share> symbols;
};
Footprint estimate_footprint(const Model& model, const Extent& extent);

/// Belief propagation for one model and one image size. One thread at a time may use an engine.
class Engine {
 public:
  /// Allocates the messages. Throws Error, before that, if the footprint passes the memory limit.
  Engine(std::shared_ptr<const Model> model, const Extent& extent, std::shared_ptr<KernelSource> kernels,
         EngineOptions options = {});
  Engine(Engine&&) noexcept;
  Engine& operator=(Engine&&) noexcept;
  ~Engine();

  [[nodiscard]] const Model& model() const;
  [[nodiscard]] const Extent& extent() const;
  [[nodiscard]] const Grid& grid(int plane) const;
  /// How much of its memory limit it has taken.
  [[nodiscard]] std::int64_t allocated_bytes() const;

  /// Takes new numbers for the same planes. The messages stay if the edges do.
  void set_model(std::shared_ptr<const Model> model);

  /// Natural-log likelihood ratios, one a grid point: ±inf forces a brick, NaN is no observation, empty is none at all.
  /// Every infer() reads the caller's buffer anew. On a GPU it may lie in that GPU's memory.
  void set_evidence(int plane, std::span<const float> log_ratios);
  [[nodiscard]] std::span<const float> evidence(int plane) const;

  /// Throws ImpossibleEvidence, Cancelled, or Error if memory runs out.
  Summary infer(const InferOptions& options = {});

  /// The probability that each brick is on. Valid until the next infer().
  [[nodiscard]] std::span<const float> marginal(int plane) const;
  /// The same, into the caller's buffer. On a GPU that may lie in its memory, and nothing then crosses to the host.
  void copy_marginal(int plane, std::span<float> to) const;

  /// Valid after an infer() with InferOptions::counts, until the next.
  [[nodiscard]] const Counts& counts() const;

  /// The parent that most probably turned this brick on, or none if it more probably rooted itself.
  [[nodiscard]] std::optional<Brick> likeliest_parent(const Brick& brick) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sg
