#include "runtime/inference/stage.h"

#include <cmath>
#include <numeric>
#include <utility>

#include "runtime/grammar/links.h"
#include "runtime/inference/plane_counts.h"

namespace sg::bp {
namespace {

void widen(Offset& halo, const Offset& other) {
  for (int axis = 0; axis < 3; axis++) halo[axis] = std::max(halo[axis], other[axis]);
}

}  // namespace

Stage::Stage(const Workspace& workspace, int index, StencilCache& stencils, Arena& entries)
    : workspace_(workspace), index_(index) {
  const Schedule& schedule = *workspace.schedule;
  for (const int link : schedule.stages[index].links)
    add_member(schedule.links[link], link - schedule.nodes[schedule.links[link].parent].links_out[0], stencils,
               entries);
  form_families();
}

void Stage::add_member(const Schedule::Link& link, int position, StencilCache& stencils, Arena& entries) {
  Member& member = members_.emplace_back();
  WideLink& wide = member.link;
  wide.parent = link.parent;
  wide.slot = link.slot;
  wide.ports = workspace_.planes[link.parent].links[position];
  wide.routes.reserve(link.slot->patches.size());
  Offset halo{};
  bool anywhere = false;
  for (const Patch& patch : link.slot->patches) {
    if (patch.targets.empty()) continue;
    const Route& route = wide.routes.emplace_back(workspace_, index_, link, patch, stencils);
    const Word chunks =
        route.anywhere() ? divide_up(route.child_grid().count(), lanes) : std::ssize(route.forms().chunks);
    wide.first_counts.push_back(wide.first_counts.back() + route.forms().count_vectors() * std::ssize(patch.targets));
    wide.most_pieces += chunks * std::ssize(patch.targets);
    for (std::size_t target = 0; target < patch.targets.size(); target++)
      wide.heaviest = std::max(wide.heaviest, route.weight(target) * route.forms().heaviest);
    widen(halo, route.forms().up.halo());
    anywhere |= route.anywhere();
  }
  // Every band would sum the whole image again.
  const Grid& grid = workspace_.grid(link.parent);
  member.first_section = sections_.size();
  for (const Box& parents : bands(grid, anywhere ? grid.size : halo))
    sections_.emplace_back(workspace_, wide, parents, entries);
  member.end_section = sections_.size();
}

void Stage::form_families() {
  Links joined(workspace_.planes.size());
  for (const Member& member : members_)
    for (const Route& route : member.link.routes)
      for (const Patch::Target& target : route.patch().targets) {
        joined[target.plane].push_back(route.patch().targets[0].plane);
        joined[route.patch().targets[0].plane].push_back(target.plane);
      }
  const std::vector<int> components = cycle_groups(joined);
  std::map<int, int> families;
  for (int plane = 0; plane < std::ssize(joined); plane++) {
    if (joined[plane].empty()) continue;
    const int family = family_of_[plane] = families.try_emplace(components[plane], families.size()).first->second;
    families_.resize(families.size());
    families_[family].planes.push_back(plane);
  }
  for (Word key = 0; Family & family : families_)
    family.first_key = std::exchange(key, key + workspace_.grid(family.planes[0]).count());
  for (Member& member : members_)
    for (const Route& route : member.link.routes) {
      Family& family = families_[family_of_.at(route.patch().targets[0].plane)];
      family.routes.emplace_back(&member, &route);
      if (family.members.empty() || family.members.back() != &member) family.members.push_back(&member);
      widen(family.halo, route.forms().down.halo());
      member.link.first_keys.push_back(family.first_key);
    }
  for (const Family& family : families_)
    for (const Box& children : bands(workspace_.grid(family.planes[0]), family.halo))
      bands_.push_back({&family, children});
}

void Stage::reset() {
  for (Section& section : sections_) section.reset();
}

void Stage::up(Workers& workers) {
  workers.run(sections_.size(), [&](std::size_t section) { sections_[section].up(); });
}

void Stage::down(Workers& workers, double threshold, Damping damping) {
  const auto send = [&](std::size_t section) { sections_[section].down(threshold, damping); };
  workers.run(sections_.size(), std::cref(send));
  workers.run(bands_.size(), [&](std::size_t band) { receive(bands_[band]); });
}

const PlaneArrays::Inflow& Stage::inflow(int plane) const {
  const std::vector<int>& stages = workspace_.schedule->nodes[plane].stages_in;
  return workspace_.planes[plane].inflows[std::ranges::find(stages, index_) - stages.begin()];
}

void Stage::receive(const Band& band) const {
  const Family& family = *band.family;
  const Word first = workspace_.grid(family.planes[0]).index(band.children.low);
  const Word count = band.children.count();
  for (const int plane : family.planes)
    for (const Port& port : {inflow(plane).largest, inflow(plane).rest})
      fill(workspace_.numbers, port.raster + workspace_.bytes(first), count, 0);
  for (const auto& [member, route] : family.routes)
    route->push(band.children, member->link.ports.odds.raster, sections_[member->first_section].sent());
  for (const int plane : family.planes)
    workspace_.run(LinkPass::Compound,
                   std::array{address_of(inflow(plane).rest.raster) + workspace_.bytes(first), count});
  for (const Member* member : family.members)
    for (std::size_t section = member->first_section; section < member->end_section; section++)
      sections_[section].scatter(family.first_key + first, family.first_key + first + count);
}

double Stage::log_evidence(Workers& workers) const {
  std::vector<double> shares(sections_.size());
  workers.run(sections_.size(), [&](std::size_t section) { shares[section] = sections_[section].log_evidence(); });
  return std::accumulate(shares.begin(), shares.end(), 0.0);
}

void Stage::count(Workers& workers, Counts& counts) {
  std::vector<std::vector<Counts::Patch>> found(sections_.size());
  workers.run(sections_.size(), [&](std::size_t section) { found[section] = sections_[section].count(); });
  const auto add = [](std::vector<double>& sums, const std::vector<double>& terms) {
    std::ranges::transform(sums, terms, sums.begin(), std::plus());
  };
  for (std::size_t section = 0; section < sections_.size(); section++) {
    const WideLink& link = sections_[section].link();
    Counts::Slot& slot = counts_of(workspace_.model->planes[link.parent], *link.slot, counts.planes[link.parent]);
    for (std::size_t route = 0; route < link.routes.size(); route++) {
      Counts::Patch& patch = slot.patches[&link.routes[route].patch() - link.slot->patches.data()];
      add(patch.targets, found[section][route].targets);
      add(patch.taps, found[section][route].taps);
    }
  }
}

double Stage::log_pi(const Member& member, const Route& route, std::size_t target, Word parent, Word child,
                     double tap) const {
  std::size_t section = member.first_section;
  while (!sections_[section].holds(parent)) section++;
  if (const auto exact = sections_[section].true_edge(parent, route.target_record(target), child)) return *exact;
  // Without true edges the parent is faint, and π is its odds times the edge's weight.
  return log_at(workspace_.numbers, member.link.ports.odds.raster + workspace_.bytes(parent)) +
         std::log(route.weight(target) * tap);
}

Claim Stage::strongest_claim(const Brick& child) const {
  Claim best;
  const Offset at = workspace_.grid(child.plane).position(child.index);
  for (const auto& [member, route] : families_[family_of_.at(child.plane)].routes) {
    const std::vector<Patch::Target>& targets = route->patch().targets;
    const std::size_t target = std::ranges::find(targets, child.plane, &Patch::Target::plane) - targets.begin();
    if (target == targets.size()) continue;
    const Grid& grid = workspace_.grid(member->link.parent);
    const auto consider = [&, &from = *member, &by = *route](Word parent, double tap) {
      const double log_odds = log_pi(from, by, target, parent, child.index, tap);
      if (log_odds > best.log_odds) best = {Brick{from.link.parent, parent}, log_odds};
    };
    if (route->anywhere())
      for (const Word parent : sections_[member->first_section].active_parents()) consider(parent, 1);
    for (const Stencil::Tap& tap : route->patch().stencil->taps) {
      const Offset anchor = at - tap.offset;
      const Box parents = route->parents_of({anchor, anchor + Offset{1, 1, 1}});
      parents.for_each_row([&](const Offset& row) {
        for (int x = 0; x < parents.size()[0]; x++) consider(grid.index(row) + x, tap.probability);
      });
    }
  }
  return best;
}

}  // namespace sg::bp
