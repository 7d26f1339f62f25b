#include "runtime/inference/ports.h"

namespace sg::bp {

PlaneArrays::PlaneArrays(const Schedule::Node& node, const Tiling& tiling, Numbers numbers, Arena& arena) {
  const auto port = [&](Numbers kind) {
    std::byte* in_lanes = arena.allocate(tiling.port_numbers() * number_bytes(kind));
    return Port{tiling.flat ? in_lanes : arena.allocate(tiling.grid.count() * number_bytes(kind)), in_lanes};
  };
  belief = port(Numbers::Float);
  if (!node.edges_in.empty()) source = arena.allocate(tiling.port_numbers() * number_bytes(Numbers::Float));
  if (node.has_outflow()) {
    below = port(numbers);
    above = port(numbers);
  }
  while (inflows.size() < node.stages_in.size()) inflows.push_back({port(numbers), port(numbers)});
  while (links.size() < node.links_out.size()) links.push_back({port(numbers), port(numbers)});
}

Word PlaneArrays::bytes(const Schedule::Node& node, const Tiling& tiling, Numbers numbers, bool observed) {
  const Word in_lanes = tiling.port_numbers();
  const Word port = in_lanes + (tiling.flat ? 0 : tiling.grid.count());
  const Word pairs = (node.has_outflow() ? 1 : 0) + std::ssize(node.stages_in) + std::ssize(node.links_out);
  return (port + (node.edges_in.empty() ? 0 : in_lanes)) * number_bytes(Numbers::Float) +
         (2 * pairs * port + (observed ? in_lanes : 0)) * number_bytes(numbers);
}

PlanePorts PlaneArrays::addresses(const std::byte* ones) const {
  const auto pair = [](const Port& a, const Port& b) {
    return PlanePorts::Pair{address_of(a.in_lanes), address_of(b.in_lanes)};
  };
  PlanePorts ports{.likelihood = address_of(observed ? likelihood : ones),
                   .likelihood_mask = observed ? -1 : 0,
                   .belief = address_of(belief.in_lanes),
                   .source = address_of(source),
                   .outflow = pair(below, above)};
  for (const auto& [largest, rest] : inflows) ports.inflows.push_back(pair(largest, rest));
  for (const auto& [sum, odds] : links) ports.links.push_back(pair(sum, odds));
  return ports;
}

void to_lanes(const Port& port, const Tiling& tiling, Word block, Numbers numbers) {
  if (port.raster == port.in_lanes) return;
  with_type(numbers, [&]<class T>(T) {
    tiling.for_each_run(block, [&](Word raster, Word cell, Word, Word count) {
      const T* from = reinterpret_cast<const T*>(port.raster) + raster;
      T* to = reinterpret_cast<T*>(port.in_lanes) + cell;
      for (Word i = 0; i < count; i++) to[i * lanes] = from[i];
    });
  });
}

void to_raster(const Port& port, const Tiling& tiling, Word block, Numbers numbers) {
  if (port.raster == port.in_lanes) return;
  with_type(numbers, [&]<class T>(T) {
    tiling.for_each_run(block, [&](Word raster, Word cell, Word, Word count) {
      const T* from = reinterpret_cast<const T*>(port.in_lanes) + cell;
      T* to = reinterpret_cast<T*>(port.raster) + raster;
      for (Word i = 0; i < count; i++) to[i] = from[i * lanes];
    });
  });
}

}  // namespace sg::bp
