#pragma once

#include <vector>

#include "runtime/inference/arena.h"
#include "runtime/inference/cell_program.h"
#include "runtime/inference/tiling.h"

namespace sg::bp {

/// One number for each brick of a plane, in raster order and in its group's lanes. In a flat group these are one array.
struct Port {
  std::byte* raster = nullptr;
  std::byte* in_lanes = nullptr;
};

/// The arrays of one plane. Those that it has no use for are null.
struct PlaneArrays {
  struct Inflow {
    Port largest;
    Port rest;
  };
  struct Link {
    Port sum;
    Port odds;
  };

  Port belief;
  std::byte* likelihood = nullptr;  ///< In lanes; allocated with the first evidence.
  bool observed = false;
  std::byte* source = nullptr;  ///< In lanes.
  Port below;
  Port above;
  std::vector<Inflow> inflows;  ///< One for each of Node::stages_in.
  std::vector<Link> links;      ///< One for each of Node::links_out.

  PlaneArrays(const Schedule::Node& node, const Tiling& tiling, Numbers numbers, Arena& arena);

  /// `ones` stands in for the likelihood of an unobserved plane.
  [[nodiscard]] PlanePorts addresses(const std::byte* ones) const;

  /// What the constructor takes, with a likelihood.
  static Word bytes(const Schedule::Node& node, const Tiling& tiling, Numbers numbers, bool observed);
};

/// Copy one block of a port between its layouts.
void to_lanes(const Port& port, const Tiling& tiling, Word block, Numbers numbers);
void to_raster(const Port& port, const Tiling& tiling, Word block, Numbers numbers);

}  // namespace sg::bp
