#pragma once

#include "runtime/io/evidence.h"
#include "runtime/scenes/session.h"

namespace sgc {

/// A neighbour of the brick that is explained, or a given about some of its neighbours.
struct Support {
  sg::Brick brick;
  std::string name;
  double probability = 0;
  double evidence = 0;    ///< Its own, in nats.
  double nats = 0;        ///< How far the brick's log odds fall if this is forced off or, if given, retracted.
  bool at_least = false;  ///< The fall is more than float32 marginals can show.
  bool given = false;
};

struct Explanation {
  Support subject;  ///< Without nats. If it is given, its supports are those that it would have without that.
  double root = 0;  ///< The log odds with which it turns on by itself.
  std::vector<Support> parents, children;  ///< The strongest first.
};

/// Infers with other givens, and returns the result.
using Trial = std::function<const sg::Session&(std::vector<sg::Given>)>;

/// Why the region's most probable brick is on. `posterior` is read only before the first trial.
Explanation explain(const sg::Region& region, const sg::Session& posterior, std::span<const sg::Given> givens,
                    const sg::Evidence& evidence, const Trial& trial);

/// Such as "+2.31" or "> 13.8".
std::string nats_text(double nats, bool at_least = false);

}  // namespace sgc
