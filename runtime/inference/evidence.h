#pragma once

#include <span>

#include "runtime/inference/workspace.h"

namespace sg::bp {

struct LoadedEvidence {
  double log_correction = 0;  ///< What to add to the log evidence for the ratios that were capped.
  double largest = 0;         ///< Of the log ratios as loaded, and at least 0.
};

/// Turns one block of a plane's log ratios into its likelihoods.
LoadedEvidence load_evidence(const Workspace& workspace, int plane, std::span<const float> log_ratios, Word block);

}  // namespace sg::bp
