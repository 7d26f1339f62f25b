#pragma once

#include "compiler/ir/builder.h"

namespace sgc::lower {

struct TrackedBelief {
  ir::Value kept;    ///< What to store for the next round's comparison.
  ir::Value change;  ///< The brick's share of the residual.
};

/// Compares a brick's belief with what was kept of it a round ago.
TrackedBelief track_belief(ir::Value odds, ir::Value belief, ir::Value old);

}  // namespace sgc::lower
