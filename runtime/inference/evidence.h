#pragma once

#include <span>

#include "runtime/inference/workspace.h"

namespace sg::bp {

/// Turns one block of a plane's log ratios into its likelihoods.
LoadedEvidence load_evidence(const Workspace& workspace, int plane, std::span<const float> log_ratios, Word block);

}  // namespace sg::bp
