#include "runtime/inference/schedule.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <tuple>

#include "runtime/grammar/links.h"
#include "runtime/inference/pools.h"
#include "runtime/inference/slot_width.h"

namespace sg {
namespace {

using namespace bp;
using Kind = Schedule::Edge::Kind;

/// Turns one plane's slots into edges and links.
class NodeBuilder {
 public:
  NodeBuilder(const Model& model, const WideSlots& wide, int plane, Schedule& schedule)
      : plane_(model.planes[plane]), wide_(wide), index_(plane), schedule_(schedule) {}

  void build() {
    Schedule::Node& node = schedule_.nodes[index_];
    for (const Slot& slot : plane_.shared) node.choices.push_back(choice_for(slot));
    Schedule::Choice mixture;
    bool mixed = false;
    for (const Expansion& rule : plane_.expansions) {
      if (!mixes(rule)) continue;
      mixed = true;
      if (rule.slots.empty())
        mixture.absent += rule.probability;
      else
        add_edges(rule.slots[0], rule.probability, mixture);
    }
    if (!std::ranges::all_of(plane_.expansions, [&](const Expansion& rule) { return mixes(rule); })) {
      if (mixed) node.alternatives.push_back({1, {mixture}});
    } else if (!mixture.edges.empty()) {
      node.choices.push_back(mixture);
    }
    for (const Expansion& rule : plane_.expansions) {
      if (mixes(rule)) continue;
      Schedule::Alternative& alternative = node.alternatives.emplace_back(rule.probability);
      alternative.expansion = static_cast<int>(&rule - plane_.expansions.data());
      for (const Slot& slot : rule.slots) alternative.choices.push_back(choice_for(slot));
    }
  }

 private:
  [[nodiscard]] bool mixes(const Expansion& rule) const {
    return rule.slots.empty() || (rule.slots.size() == 1 && !wide_.contains(plane_, rule.slots[0]));
  }

  Schedule::Choice choice_for(const Slot& slot) {
    if (wide_.contains(plane_, slot)) {
      const int link = static_cast<int>(schedule_.links.size());
      schedule_.links.push_back({index_, &slot});
      schedule_.nodes[index_].links_out.push_back(link);
      return {.link = link, .certain = true};
    }
    Schedule::Choice choice{.certain = slot.certain};
    add_edges(slot, 1, choice);
    return choice;
  }

  void add_edges(const Slot& slot, double scale, Schedule::Choice& choice) {
    choice.absent += scale * slot.absent;
    schedule_.first_edges[&slot] = static_cast<int>(schedule_.edges.size());
    const bool elastic = slot.elastic && schedule_.elastic;
    choice.elastic |= elastic;
    for (const Patch& patch : slot.patches)
      for (const Patch::Target& target : patch.targets)
        for (const Stencil::Tap& tap : patch.stencil->taps) {
          const int edge = static_cast<int>(schedule_.edges.size());
          const double weight = scale * slot.keep * target.probability * tap.probability;
          schedule_.edges.push_back({index_, target.plane, tap.offset, weight, elastic});
          choice.edges.push_back(edge);
          schedule_.nodes[index_].edges_out.push_back(edge);
          schedule_.nodes[target.plane].edges_in.push_back(edge);
        }
  }

  const Plane& plane_;
  const WideSlots& wide_;
  int index_;
  Schedule& schedule_;
};

void join(Links& graph, int a, int b) {
  graph[a].push_back(b);
  graph[b].push_back(a);
}

/// Equal for planes that can share their code.
std::vector<int> outline(const Schedule& schedule, const Schedule::Node& node) {
  std::vector<int> counts;
  const auto count = [&](const std::vector<int>& edges) {
    const auto first = counts.insert(counts.end(), 3, 0);
    for (const int edge : edges)
      if (!schedule.edges[edge].elastic) first[static_cast<int>(schedule.edges[edge].kind())]++;
  };
  counts.push_back(static_cast<int>(node.alternatives.size()));
  for (const Schedule::Choice& choice : node.choices)
    if (!choice.elastic) count(choice.edges);
  count(node.edges_out);
  count(node.edges_in);
  return counts;
}

void form_groups(const Model& model, Schedule& schedule) {
  Links joined(model.planes.size());
  Links local(model.symbols.size());
  for (const Schedule::Edge& edge : schedule.edges) {
    join(joined, edge.parent, edge.child);
    if (edge.kind() == Kind::Local) local[model.planes[edge.parent].symbol].push_back(model.planes[edge.child].symbol);
  }
  std::vector<int> rank(model.symbols.size());
  for (int next = 0; const int symbol : parents_first(local)) rank[symbol] = next++;
  const auto rank_of = [&](int plane) { return rank[model.planes[plane].symbol]; };

  const std::vector<int> group_of = cycle_groups(joined);
  std::vector<std::tuple<int, std::vector<int>, int>> order;
  for (int plane = 0; plane < std::ssize(model.planes); plane++)
    order.emplace_back(rank_of(plane), outline(schedule, schedule.nodes[plane]), plane);
  std::ranges::sort(order);
  for (const auto& [symbol_rank, counts, plane] : order) {
    Schedule::Node& node = schedule.nodes[plane];
    node.group = group_of[plane];
    if (node.group >= std::ssize(schedule.groups)) schedule.groups.resize(node.group + 1);
    schedule.groups[node.group].planes.push_back(plane);
    node.lifted = !node.terminal() && std::ranges::any_of(node.edges_in, [&, own = symbol_rank](int edge) {
      return schedule.edges[edge].kind() == Kind::Local && rank_of(schedule.edges[edge].parent) < own;
    });
  }
}

void lay_out_cell(Schedule& schedule, Schedule::Group& group) {
  for (const int plane : group.planes) {
    const std::vector<int>& edges = schedule.nodes[plane].edges_out;
    group.edges.insert(group.edges.end(), edges.begin(), edges.end());
  }
  for (const int index : group.pools) {
    const Schedule::Pool& pool = schedule.pools[index];
    group.edges.insert(group.edges.end(), pool.totals_in.begin(), pool.totals_in.end());
    if (pool.likelihood >= 0) group.edges.push_back(pool.likelihood);
  }
  const auto to_terminal = [&](const Schedule::Edge& edge) {
    return edge.role == Schedule::Edge::Role::Message && schedule.nodes[edge.child].terminal();
  };
  std::ranges::stable_sort(group.edges, {}, [&](int edge) {
    const Kind kind = schedule.edges[edge].kind();
    return std::pair(kind, kind != Kind::Local && !to_terminal(schedule.edges[edge]));
  });
  for (const int index : group.edges) {
    Schedule::Edge& edge = schedule.edges[index];
    edge.vector = group.cell_vectors++;
    group.ahead += edge.kind() == Kind::Ahead ? 1 : 0;
    group.behind += edge.kind() == Kind::Behind ? 1 : 0;
    if (to_terminal(edge)) {
      group.ahead_to_terminals += edge.kind() == Kind::Ahead ? 1 : 0;
      group.behind_to_terminals += edge.kind() == Kind::Behind ? 1 : 0;
    }
    for (int axis = 0; axis < 3; axis++) group.reach[axis] = std::max(group.reach[axis], std::abs(edge.offset[axis]));
  }
  group.count_vectors = group.cell_vectors;
  for (const int plane : group.planes) {
    Schedule::Node& node = schedule.nodes[plane];
    node.first_count = group.count_vectors;
    group.count_vectors += 2 + static_cast<int>(node.alternatives.size());
    std::ranges::sort(node.edges_in, {}, [&](int edge) { return schedule.edges[edge].vector; });
    const auto is_local = [&](int edge) { return schedule.edges[edge].kind() == Kind::Local; };
    if (!node.terminal() && std::ranges::any_of(node.edges_in, is_local)) node.kept_below = group.cell_vectors++;
  }
}

template <class Visit>
void for_each_child(const Schedule::Link& link, const Visit& visit) {
  for_each_target(*link.slot, [&](const Patch&, const Patch::Target& target) { visit(target.plane); });
}

void add_once(std::vector<int>& list, int item) {
  if (std::ranges::find(list, item) == list.end()) list.push_back(item);
}

void form_layers(const Model& model, Schedule& schedule) {
  const auto symbol_of = [&](int plane) { return model.planes[plane].symbol; };
  Links joined(model.symbols.size());
  for (const Schedule::Edge& edge : schedule.edges) join(joined, symbol_of(edge.parent), symbol_of(edge.child));
  const std::vector<int> component = cycle_groups(joined);
  Links below(component.empty() ? 0 : std::ranges::max(component) + 1);
  for (const Schedule::Link& link : schedule.links)
    for_each_child(link,
                   [&](int child) { below[component[symbol_of(link.parent)]].push_back(component[symbol_of(child)]); });
  std::vector<int> position(below.size());
  for (int next = 0; const int each : parents_first(below)) position[each] = next++;
  const auto layer_of = [&](int plane) { return position[component[symbol_of(plane)]]; };

  schedule.layers.resize(below.size());
  for (int group = 0; group < std::ssize(schedule.groups); group++)
    schedule.layers[layer_of(schedule.groups[group].planes[0])].groups.push_back(group);

  // Slots of different rules exclude each other, so they can share a stage; slots of one rule must take turns.
  std::map<std::tuple<int, bool, int>, std::vector<int>> stages;
  for (int index = 0; index < std::ssize(schedule.links); index++) {
    const auto& [parent, slot] = schedule.links[index];
    const bool hoisted = slot->origins.front().rule != slot->origins.back().rule;
    stages[{symbol_of(parent), hoisted, slot->origins[0].child}].push_back(index);
  }
  for (const auto& [key, links] : stages) {
    const int index = static_cast<int>(schedule.stages.size());
    Schedule::Stage& stage = schedule.stages.emplace_back(links);
    schedule.layers[layer_of(schedule.links[links[0]].parent)].stages.push_back(index);
    for (const int link : links)
      for_each_child(schedule.links[link], [&](int child) {
        add_once(schedule.nodes[child].stages_in, index);
        add_once(stage.child_layers, layer_of(child));
      });
  }
}

}  // namespace

Kind Schedule::Edge::kind() const {
  const Offset raster{offset[2], offset[1], offset[0]};
  if (raster == Offset{}) return Kind::Local;
  return raster > Offset{} ? Kind::Ahead : Kind::Behind;
}

Schedule make_schedule(const Model& model, bool elastic, bool pooled) {
  Schedule schedule{.elastic = elastic};
  schedule.nodes.resize(model.planes.size());
  const WideSlots wide(model);
  for (int plane = 0; plane < std::ssize(model.planes); plane++) NodeBuilder(model, wide, plane, schedule).build();
  form_groups(model, schedule);
  form_layers(model, schedule);
  if (pooled) form_pools(schedule);
  for (int pool = 0; pool < std::ssize(schedule.pools); pool++)
    schedule.groups[schedule.nodes[schedule.pools[pool].child].group].pools.push_back(pool);
  for (Schedule::Group& group : schedule.groups) lay_out_cell(schedule, group);
  return schedule;
}

bool same_edges(const Schedule& a, const Schedule& b) {
  const auto ends = [](const Schedule::Edge& edge) {
    return std::tie(edge.parent, edge.child, edge.offset, edge.pool, edge.vector);
  };
  const auto ports = [](const Schedule::Node& node) {
    return std::tuple_cat(std::tie(node.links_out, node.stages_in, node.group, node.kept_below),
                          std::tuple(node.choices.size(), node.alternatives.size()));
  };
  return std::ranges::equal(a.edges, b.edges, {}, ends, ends) &&
         std::ranges::equal(a.nodes, b.nodes, {}, ports, ports) &&
         std::ranges::equal(a.stages, b.stages, {}, &Schedule::Stage::links, &Schedule::Stage::links);
}

}  // namespace sg
