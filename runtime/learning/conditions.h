#pragma once

#include <set>

#include "runtime/data_models/dataset.h"
#include "runtime/data_models/observer.h"
#include "runtime/data_models/pinned.h"
#include "runtime/scenes/runner.h"

namespace sg::em {

/// One example's image, masks and labels, as evidence.
class Conditions {
 public:
  /// The `closed` symbols are off wherever no label puts them. Throws Error.
  Conditions(const Model& model, const Observer& observer, const Example& example, std::span<const Pinned> labels,
             const std::set<int>& closed, const ParallelFor& parallel_for);

  /// Leaves the result in the runner, which then points to this evidence. Throws as Runner::run does.
  Summary run(Runner& runner, const InferOptions& options) const;
  [[nodiscard]] double bytes() const;

 private:
  struct Positions {
    double step = 1;
    std::vector<float> log_ratios;
  };

  Summary run_with_partial_labels(Runner& runner, InferOptions options) const;
  void add_mask(const Model& model, int symbol, const ImageLayout& layout, std::span<const float> mask);
  void add_image(const Model& model, const Observer& observer, const Image& image, const ParallelFor& parallel_for);
  void close(const Model& model, int symbol, const Extent& extent, std::span<const std::vector<Block>> regions);
  void add_label(const Model& model, const Extent& extent, std::vector<Block> region);

  std::vector<std::vector<float>> planes_;
  std::vector<Positions> positions_;         ///< By symbol: at least one pose is on.
  std::vector<std::vector<Block>> partial_;  ///< At least one brick of each is on.
};

}  // namespace sg::em
