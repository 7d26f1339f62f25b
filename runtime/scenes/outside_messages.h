#pragma once

#include <span>
#include <vector>

#include "runtime/scenes/runner.h"

namespace sg {

/// Adds one run's times and sweeps to a total, which takes on the run's log evidence.
void add_run(Summary& total, const Summary& run);

/// What a forced hidden child of each region would tell its bricks, in nats. The messages are passed from outside the
/// engine, run by run, starting from a tilt for each region. A hidden child takes its region's bricks as independent,
/// but the cost does not multiply with the number of regions. The runs are added to `total`.
std::vector<std::vector<float>> hidden_child_messages(Runner& runner, std::vector<Bias> biases,
                                                      std::span<const std::vector<Block>> regions,
                                                      std::span<const float> tilts, InferOptions options,
                                                      Summary& total);

}  // namespace sg
