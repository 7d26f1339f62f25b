#include "runtime/inference/pools.h"

#include <algorithm>
#include <map>

#include "runtime/inference/box.h"

namespace sg::bp {
namespace {

using Role = Schedule::Edge::Role;
using ByOffset = std::map<Offset, std::vector<int>>;

/// Every pool tells every other, so pools must be few beside the edges.
bool worth_pooling(const Schedule& schedule, const ByOffset& parents, std::size_t edges) {
  constexpr std::size_t least_rivals = 3;
  const std::size_t distant = edges - parents.at({}).size();
  return parents.size() > 1 && distant >= least_rivals * (parents.size() - 1) &&
         parents.size() * parents.size() <= std::max<std::size_t>(16, schedule.edges.size() / 2);
}

void pool_terminal(Schedule& schedule, int plane, const ByOffset& parents) {
  const auto first = static_cast<int>(schedule.pools.size());
  for (const auto& [offset, edges] : parents) {
    for (const int edge : edges) {
      schedule.edges[edge].offset = {};
      schedule.edges[edge].pool = static_cast<int>(schedule.pools.size());
    }
    schedule.pools.push_back({.child = plane, .offset = offset, .edges = edges});
  }
  const auto add_edge = [&](Role role, int pool, const Offset& offset) {
    schedule.edges.push_back({.parent = plane, .child = plane, .offset = offset, .role = role, .pool = pool});
    return static_cast<int>(schedule.edges.size() - 1);
  };
  for (int index = first; index < std::ssize(schedule.pools); index++) {
    Schedule::Pool& reader = schedule.pools[index];
    for (int other = first; other < std::ssize(schedule.pools); other++) {
      Schedule::Pool& writer = schedule.pools[other];
      if (other == index || writer.edges.empty()) continue;
      reader.totals_in.push_back(add_edge(Role::Total, other, writer.offset - reader.offset));
      writer.totals_out.push_back(reader.totals_in.back());
    }
    if (reader.offset != Offset{}) {
      reader.likelihood = add_edge(Role::Likelihood, index, reader.offset);
      continue;
    }
    std::vector<int>& edges_in = schedule.nodes[plane].edges_in = reader.edges;
    edges_in.insert(edges_in.end(), reader.totals_in.begin(), reader.totals_in.end());
  }
}

}  // namespace

void form_pools(Schedule& schedule) {
  for (int plane = 0; plane < std::ssize(schedule.nodes); plane++) {
    const Schedule::Node& node = schedule.nodes[plane];
    if (!node.terminal() || !node.stages_in.empty()) continue;
    ByOffset parents{{Offset{}, {}}};
    for (const int edge : node.edges_in) parents[schedule.edges[edge].offset].push_back(edge);
    if (worth_pooling(schedule, parents, node.edges_in.size())) pool_terminal(schedule, plane, parents);
  }
}

}  // namespace sg::bp
