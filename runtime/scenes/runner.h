#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "runtime/inference/engine.h"
#include "runtime/inference/gpu_arrays.h"
#include "runtime/scenes/region.h"

namespace sg {

/// Natural-log likelihood ratios added, for one run, to those of a region's bricks.
struct Bias {
  std::span<const Block> blocks;
  float nats = 0;               ///< For every brick; ±inf forces them.
  std::span<const float> each;  ///< Instead, one for each brick in turn.
};

/// An engine and the caller's evidence, which it copies only for the planes that a bias touches.
class Runner {
 public:
  Runner(std::shared_ptr<const Model> model, const Extent& extent, std::shared_ptr<KernelSource> kernels,
         EngineOptions options);

  [[nodiscard]] const Model& model() const { return *model_; }
  [[nodiscard]] const Extent& extent() const { return extent_; }
  [[nodiscard]] const EngineOptions& options() const { return options_; }
  [[nodiscard]] const Grid& grid(int plane) const { return grids_.at(plane); }
  /// That of the last run. Its model may have hidden planes after the caller's.
  [[nodiscard]] const Engine& engine() const { return engine_.value(); }
  /// Null on the CPU.
  [[nodiscard]] GpuArrays* gpu() const { return gpu_.get(); }

  void set_model(std::shared_ptr<const Model> model);
  void set_evidence(int plane, std::span<const float> log_ratios);
  void set_position_evidence(int symbol, std::span<const float> log_ratios, double step);

  /// Throws as Engine::infer does.
  Summary run(std::span<const Bias> biases, const InferOptions& options);

 private:
  struct PositionEvidence {
    std::span<const float> log_ratios;
    double step = 1;
  };
  using Hidden = std::vector<std::pair<int, double>>;  ///< A symbol and a step for each hidden terminal.

  void check_count(int symbol, const Grid& grid, std::span<const float> log_ratios) const;
  [[nodiscard]] std::shared_ptr<const Model> model_with(const Hidden& hidden) const;
  /// The evidence of every plane, hidden ones included, for an engine that this makes sure has those planes.
  std::vector<std::span<const float>> prepare_engine();

  std::shared_ptr<const Model> model_;
  Extent extent_;
  std::shared_ptr<KernelSource> kernels_;
  EngineOptions options_;
  std::optional<Engine> engine_;
  std::shared_ptr<GpuArrays> gpu_;
  std::vector<Grid> grids_;
  Hidden hidden_;
  std::vector<std::span<const float>> evidence_;
  std::map<int, PositionEvidence> position_evidence_;  ///< By symbol.
  std::map<int, std::vector<float>> biased_;           ///< By plane.
};

}  // namespace sg
