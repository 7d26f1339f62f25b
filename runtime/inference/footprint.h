#pragma once

#include "runtime/inference/engine.h"
#include "runtime/inference/number.h"
#include "runtime/inference/schedule.h"

namespace sg::bp {

Footprint footprint_of(const Model& model, const Schedule& schedule, const Extent& extent, Numbers numbers);

/// The edges that the wide slots stand for.
double wide_edges(const Model& model, const Schedule& schedule, const Extent& extent);

/// Throws Error, naming the symbol that takes the most, if the footprint passes the limit.
void require_memory(const Model& model, const Footprint& footprint, Numbers numbers, Word limit);

/// Most of the memory that this process may use.
Word default_memory_limit();

}  // namespace sg::bp
