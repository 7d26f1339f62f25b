#pragma once

#include <sg/grammar.h>

#include <filesystem>
#include <vector>

#include "runtime/cuda/device.h"
#include "runtime/inference/engine.h"

namespace sg::gpu_check {

using Planes = std::vector<std::vector<float>>;

api::Grammar reference_grammar();
api::Grammar curves_grammar();
api::Grammar face_parts_grammar();

/// A compiled grammar, with evidence for one image size.
struct Problem {
  Problem(const api::Grammar& grammar, const Extent& size);

  /// Draws a scene, and gives each terminal evidence as from Gaussian noise with on and off `contrast` sigmas apart.
  void draw(double contrast);

  /// It reads this problem's evidence.
  [[nodiscard]] Engine engine(Device device) const;

  /// The area under the precision-recall curve of the last plane.
  [[nodiscard]] double score(const Engine& solved) const;

  std::shared_ptr<const Model> model;
  std::shared_ptr<KernelSource> kernels;
  Extent extent;
  Planes evidence;
  Planes truth;
};

Planes marginals(const Engine& engine);

/// Returns whether all was well.
bool check(cuda::Device& device);
/// Also saves the curve problems in the folder, if there is one.
void benchmark(cuda::Device& device, const std::filesystem::path& folder);

}  // namespace sg::gpu_check
