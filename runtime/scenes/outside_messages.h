#pragma once

#include <span>
#include <vector>

#include "runtime/scenes/runner.h"

namespace sg {

/// Adds one run's times and sweeps to a total, which takes on the run's log evidence.
void add_run(Summary& total, const Summary& run);

/// Inference with at least one brick on in each region, as if each had a hidden child that is forced on. The child's
/// messages are passed from outside the engine, run by run. This takes a region's bricks as independent, but its cost
/// does not multiply with the number of regions. The runner is left with the result.
Summary run_with_hidden_children(Runner& runner, std::vector<Bias> biases, std::span<const std::vector<Block>> regions,
                                 InferOptions options);

}  // namespace sg
