#pragma once

#include "runtime/cuda/workspace.h"

namespace sg::cuda {

/// One patch of a wide slot on actual grids, as tables on the device.
struct Route {
  /// `offers` is room for a number for each child.
  Route(Workspace& workspace, int stage, const Schedule::Link& link, const Patch& patch, Word offers);

  /// Appends a WideEdge for each target and tap, given the address that `task` got.
  void describe_edges(const Workspace& workspace, int parent, Word address, std::vector<Word>& edges) const;

  const Patch* patch;
  std::vector<Stencil::Tap> taps;  ///< For `anywhere`, every point of the children's grid, from an anchor of 0.
  std::vector<double> weights;     ///< Of each target's edges, apart from the taps'.
  double heaviest = 0;
  TaskWords<RouteTask> task;
};

}  // namespace sg::cuda
