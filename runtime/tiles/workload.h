#pragma once

#include <functional>
#include <span>
#include <stdexcept>

#include "runtime/scenes/region.h"
#include "runtime/support/image.h"

namespace sg {

class Observer;

constexpr double program_bytes = 96 * 0x1p20;  ///< Mostly LLVM.

/// Work that needs more memory than it may have. It is no Error, so that it passes through readers as it is.
struct TooLarge : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Runs work, such as an engine's, whose only errors besides those of the evidence are about memory. Throws TooLarge.
void within_memory(const std::function<void()>& work);

/// What a run of `sgc infer` involves, as far as its memory goes.
struct Workload {
  ImageLayout layout;
  bool has_image = true;
  std::span<const int> symbols_with_evidence;
  std::span<const Given> givens;
  std::span<const Region> questions;
  double feature_bytes = 0;                ///< For each sample.
  std::optional<std::array<int, 3>> tile;  ///< The size of the piece that is worked on, if it is not the whole.
};

/// An estimate of what the command holds besides the engine: the program, the image and its features, evidence, the
/// copies that conditioning makes, the parse and the pictures.
double command_bytes(const Model& model, const Workload& work);

/// What the data models of some planes hold for each sample.
double feature_bytes(const Observer& observer, std::span<const int> planes, const ImageLayout& layout);

}  // namespace sg
