#pragma once

#include <array>
#include <vector>

#include "runtime/scenes/owners.h"
#include "runtime/scenes/parse.h"

namespace sg {

/// The poses of one object.
struct Cluster {
  using Pose = Proposal::Pose;
  std::vector<Pose> leading;  ///< Those that speak for it, the peak first.
  std::vector<Pose> poses;    ///< All of them, if the beliefs have a scorer.
  double mass = 0;            ///< The expected number of its poses that are on.
  std::array<double, 3> position{};
};

struct Clustering {
  std::vector<Cluster> clusters;
  Owners owners;  ///< Negative for a brick in no cluster.
};

/// Gathers poses round the peaks of the marginals, highest peak first.
Clustering find_clusters(const Model& model, std::span<const Grid> grids, const Beliefs& beliefs,
                         const ParseOptions& options);

}  // namespace sg
