#pragma once

#include "runtime/data_models/observer.h"
#include "runtime/inference/gpu_arrays.h"
#include "runtime/io/symbol_arrays.h"
#include "runtime/support/parallel.h"

namespace sg {

/// The log likelihood ratios for one image: the sum of what files and data models say. A file's values stay in the
/// buffer that they were read into.
class Evidence {
 public:
  Evidence(const Model& model, const ImageLayout& layout);

  /// These throw ImpossibleEvidence if one source forces a brick on and another off.
  void add_file(int symbol, const std::filesystem::path& path);
  /// With a GPU this comes last, and what its data models give stays in its memory until it scores another image.
  void add_image(const Observer& observer, const ImageView& image, const ParallelFor& parallel_for,
                 GpuArrays* gpu = nullptr);

  /// For each plane; empty where nothing was observed.
  [[nodiscard]] std::vector<std::span<const float>> planes() const { return {planes_.begin(), planes_.end()}; }
  /// What is known about a symbol's positions whatever its attributes; its values are empty if nothing is.
  [[nodiscard]] const SymbolEvidence::Positions& positions(int symbol) const { return positions_[symbol]; }
  /// Of the image's parses; null unless a data model scores them.
  [[nodiscard]] const std::shared_ptr<const ParseScorer>& scorer() const { return scorer_; }

 private:
  /// Returns whether the plane took the buffer for its own.
  bool add(int plane, std::span<float> log_ratios);

  const Model& model_;
  ImageLayout layout_;
  std::vector<std::vector<float>> buffers_;
  std::vector<std::span<float>> planes_;
  std::vector<SymbolEvidence::Positions> positions_;
  std::shared_ptr<const ParseScorer> scorer_;
};

}  // namespace sg
