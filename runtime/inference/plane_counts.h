#pragma once

#include "runtime/inference/counts.h"
#include "runtime/inference/schedule.h"

namespace sg::bp {

/// What a Count pass summed for one plane, laid out like its node.
struct NodeCounts {
  double on = 0;
  double rooted = 0;
  std::vector<double> alternatives;
  std::vector<double> edges;  ///< As Node::edges_out.
};

/// The same, laid out like the model. Wide slots get zeros.
Counts::Plane plane_counts(const Model& model, const Schedule& schedule, int plane, const NodeCounts& found);

/// Where a plane's counts keep one of its slots.
Counts::Slot& counts_of(const Plane& plane, const Slot& slot, Counts::Plane& counts);

}  // namespace sg::bp
