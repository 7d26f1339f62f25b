#pragma once

#include <memory>
#include <span>
#include <vector>

#include "runtime/inference/engine.h"
#include "runtime/scenes/parse.h"
#include "runtime/scenes/position_map.h"
#include "runtime/scenes/region.h"

namespace sg {

class GpuArrays;

/// Inference on one image size, with evidence, conditions and questions. One thread at a time may use a session.
class Session {
 public:
  /// Throws Error, before allocating, if the footprint passes the memory limit.
  Session(std::shared_ptr<const Model> model, const Extent& extent, std::shared_ptr<KernelSource> kernels,
          EngineOptions options = {});
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  Session(Session&&) noexcept;
  Session& operator=(Session&&) noexcept;
  ~Session();

  [[nodiscard]] const Model& model() const;
  [[nodiscard]] const Extent& extent() const;
  [[nodiscard]] const Grid& grid(int plane) const;
  /// Null on the CPU. Otherwise evidence may lie in the GPU's memory.
  [[nodiscard]] GpuArrays* gpu() const;

  /// Takes new numbers for the same planes.
  void set_model(std::shared_ptr<const Model> model);

  /// Natural-log likelihood ratios, one a grid point: ±inf forces a brick, NaN is no observation, empty is none at all.
  /// The buffer stays the caller's, is never written, and is read anew by every infer() and ask().
  void set_evidence(int plane, std::span<const float> log_ratios);

  /// Likewise, for the event that at least one of a symbol's bricks is on at a position. It adds to the planes' own.
  /// There is one ratio for each point of position_grid(), or of the grid with the given step; a brick belongs to the
  /// point nearest to it.
  void set_position_evidence(int symbol, std::span<const float> log_ratios, std::optional<double> step = {});

  /// What scores the objects of parse(); null for nothing. It belongs with the evidence of one image.
  void set_scorer(std::shared_ptr<const ParseScorer> scorer);

  /// Replaces the conditions. Throws Error if one lies outside the image.
  void set_givens(std::vector<Given> givens);

  /// Throws ImpossibleEvidence, Cancelled, or Error if memory runs out. The log evidence includes the givens'
  /// probability. Where the givens need several runs, the sweeps and times are their sums.
  Summary infer(const InferOptions& options = {});

  // The rest describe the last infer().

  /// The probability that each brick is on. The span is valid until the next infer() or ask().
  [[nodiscard]] std::span<const float> marginal(int plane) const;
  /// On a GPU, the same into its memory.
  void marginal_to_gpu(int plane, std::span<float> to) const;

  /// The probability that the symbol is on at each point of position_grid(), taking its poses as independent.
  [[nodiscard]] PositionMap at_least_one(int symbol) const;

  /// The probability that at least one brick of the region is on. It may run inference again, with the last
  /// infer()'s options and progress callback; afterwards the session
  /// describes the same posterior as before.
  double ask(const Region& region);

  [[nodiscard]] std::vector<Object> parse(const ParseOptions& options = {}) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sg
