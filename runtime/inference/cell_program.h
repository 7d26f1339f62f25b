#pragma once

#include <functional>
#include <span>
#include <vector>

#include "runtime/inference/record.h"
#include "runtime/inference/schedule.h"

namespace sg {

/// The addresses of one plane's ports, in its group's layout.
struct PlanePorts {
  struct Pair {
    Word first = 0;
    Word second = 0;
  };
  Word likelihood = 0;
  Word likelihood_mask = 0;
  Word belief = 0;
  Word source = 0;
  Pair outflow;               ///< Below, above.
  std::vector<Pair> inflows;  ///< Largest, rest; one for each of Node::stages_in.
  std::vector<Pair> links;    ///< Sum, odds; one for each of Node::links_out.
};

/// Where a group lies in memory. The default places nothing, which is enough to choose its kernels.
struct Placement {
  std::span<const PlanePorts> ports;  ///< Indexed by plane.
  std::array<Word, 3> cell_stride{};
  Offset reach{};  ///< Longer offsets leave the image whatever their length, and are cut to this.
  /// Instead of those two: the bytes from a child's cell to the π of an edge from another cell.
  std::function<Word(const Schedule::Edge&)> far_end;
};

/// The log odds that stand for certainty in a plane. The read-out checks that they were enough.
double certainty_cap(const Plane& plane, Numbers numbers);
Word root_odds(const Plane& plane, Numbers numbers);

/// The symbols of a group, in the order of its statistics.
std::vector<int> symbols_of(const Model& model, const Schedule::Group& group);

/// Upper bounds, in vectors, on what a group's kernels keep while they work on one brick and on one cell.
Word tape_vectors(const Schedule& schedule, const Schedule::Group& group);
Word scratch_vectors(const Schedule::Group& group);

Record cell_program(const Model& model, const Schedule& schedule, const Schedule::Group& group, Numbers numbers,
                    const Placement& placement = {});

/// The unplaced programs of all the groups.
std::vector<Record> cell_programs(const Model& model, const Schedule& schedule, Numbers numbers);

}  // namespace sg
