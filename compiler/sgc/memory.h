#pragma once

#include <span>

#include "runtime/scenes/region.h"
#include "runtime/support/image.h"

namespace sgc {

/// What a run of `sgc infer` involves, as far as its memory goes.
struct Workload {
  sg::ImageLayout layout;
  bool has_image = true;
  std::span<const int> symbols_with_evidence;
  std::span<const sg::Given> givens;
  std::span<const sg::Region> questions;
};

/// An estimate of what the command holds besides the engine: the program, the image, evidence, the copies that
/// conditioning makes, the parse and the pictures.
double command_bytes(const sg::Model& model, const Workload& work);

/// What a limit leaves for the engine; 0 stands for most of the machine's memory. Throws sg::Error, naming the
/// symbol that takes the most, if that is too little.
std::int64_t memory_for_engine(const sg::Model& model, const Workload& work, double limit);

}  // namespace sgc
