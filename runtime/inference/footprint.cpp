#include "runtime/inference/footprint.h"

#include <fmt/core.h>
#include <unistd.h>

#include <fstream>

#include "runtime/grammar/links.h"
#include "runtime/inference/group.h"

namespace sg::bp {
namespace {

double bricks_of(const Plane& plane, const Extent& extent) {
  return static_cast<double>(grid_of(plane, extent).count());
}

double edges_of(const Model& model, const Slot& slot, const Extent& extent) {
  double edges = 0;
  for (const Patch& patch : slot.patches)
    for (const Patch::Target& target : patch.targets)
      edges += patch.stencil->anywhere ? bricks_of(model.planes[target.plane], extent)
                                       : static_cast<double>(patch.stencil->taps.size());
  return edges;
}

}  // namespace

Footprint footprint_of(const Model& model, const Schedule& schedule, const Extent& extent, Numbers numbers) {
  // Beyond this the exact byte counts could overflow, and no machine has the memory anyway.
  constexpr double most_bricks = 1e11;
  Footprint footprint{std::vector<Footprint::Share>(model.symbols.size())};
  for (const Schedule::Group& group : schedule.groups) {
    const Grid grid = grid_of(model.planes[group.planes[0]], extent);
    const auto bricks = static_cast<double>(grid.count());
    const Tiling tiling = make_tiling(bricks < most_bricks ? grid : Grid{}, group);
    const auto cells = static_cast<double>(Group::bytes(schedule, group, tiling, numbers));
    for (const int index : group.planes) {
      const Plane& plane = model.planes[index];
      const Schedule::Node& node = schedule.nodes[index];
      // Evidence may come without a data model, most often for terminals.
      const bool observed = node.terminal() || model.grammar->symbols[plane.symbol].observation.has_value();
      Footprint::Share& share = footprint.symbols[plane.symbol];
      share.bricks += bricks;
      for_each_slot(plane, [&](const Slot& slot, double) { share.edges += bricks * edges_of(model, slot, extent); });
      if (bricks >= most_bricks)
        share.bytes += bricks * static_cast<double>(number_bytes(numbers) * (2 + node.edges_out.size()));
      share.bytes += static_cast<double>(PlaneArrays::bytes(node, tiling, numbers, observed)) +
                     (observed ? bricks * sizeof(float) : 0);
      share.bytes += cells * static_cast<double>(1 + node.edges_out.size()) /
                     static_cast<double>(group.planes.size() + group.edges.size());
      for (const int edge : node.edges_out)
        share.bytes += static_cast<double>(Borders::bytes(schedule.edges[edge], tiling, numbers));
    }
  }
  return footprint;
}

double wide_edges(const Model& model, const Schedule& schedule, const Extent& extent) {
  double edges = 0;
  for (const auto& [parent, slot] : schedule.links)
    edges += bricks_of(model.planes[parent], extent) * edges_of(model, *slot, extent);
  return edges;
}

void require_memory(const Model& model, const Footprint& footprint, Numbers numbers, Word limit) {
  double total = 0;
  for (const Footprint::Share& share : footprint.symbols) total += share.bytes;
  if (total <= static_cast<double>(limit)) return;
  const auto largest = std::ranges::max_element(footprint.symbols, {}, &Footprint::Share::bytes);
  throw Error(fmt::format(
      "this grammar needs about {} at this size{}, and the memory limit is {}; {} takes {} for its {:.3g} bricks",
      describe_bytes(total), numbers != Numbers::Float ? " (the evidence needs wide numbers)" : "",
      describe_bytes(static_cast<double>(limit)), model.grammar->symbols[largest - footprint.symbols.begin()].name,
      describe_bytes(largest->bytes), largest->bricks));
}

Word default_memory_limit() {
  Word bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE);
  if (Word container = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> container) bytes = std::min(bytes, container);
  return bytes / 5 * 4;
}

}  // namespace sg::bp
