#include "runtime/cuda/route.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace sg::cuda {
namespace {

/// Each parent and each child of an `anywhere` visits all the others.
constexpr double most_pairs_anywhere = 2e9;
constexpr Word most_children_anywhere = Word{1} << 22;

std::vector<Stencil::Tap> every_point(const Model& model, int plane, const Grid& parents, const Grid& children) {
  if (children.count() > most_children_anywhere ||
      static_cast<double>(parents.count()) * static_cast<double>(children.count()) > most_pairs_anywhere)
    throw Error(fmt::format(
        "on a GPU, `anywhere` is limited to {} children and {:g} pairs of parent and child, and a rule of {} has {} "
        "parents and {} children; use --device cpu",
        most_children_anywhere, most_pairs_anywhere, model.grammar->symbols[model.planes[plane].symbol].name,
        parents.count(), children.count()));
  std::vector<Stencil::Tap> taps(children.count());
  for (Word index = 0; index < children.count(); index++) taps[index] = {children.position(index), 1};
  return taps;
}

std::vector<Word> runs_of(const std::vector<Stencil::Tap>& taps) {
  std::vector<Word> runs;
  Offset next{};
  for (Word index = 0; index < std::ssize(taps); index++) {
    const Offset& offset = taps[index].offset;
    if (index == 0 || offset != next) runs.insert(runs.end(), {offset[0], offset[1], offset[2], 0, index});
    runs[runs.size() - Run::Fields + Run::Length]++;
    next = {offset[0] + 1, offset[1], offset[2]};
  }
  return runs;
}

void describe_target(Workspace& workspace, int stage, int plane, double weight, std::vector<Word>& targets) {
  using link::Target;
  const Schedule::Node& node = workspace.schedule->nodes[plane];
  const PlanePorts& ports = workspace.planes[plane];
  std::array<Word, Target::Fields> record{};
  record[Target::Weight] = workspace.number(weight);
  if (node.has_outflow()) {
    record[Target::Below] = ports.outflow.first;
    record[Target::Above] = ports.outflow.second;
    record[Target::BelowMask] = record[Target::AboveMask] = -1;
  } else {
    record[Target::Below] = ports.likelihood;
    record[Target::BelowMask] = ports.likelihood_mask;
    record[Target::Above] =
        workspace.queue.table(std::array{root_odds(workspace.model->planes[plane], workspace.numbers)});
  }
  std::vector<Word> others;
  for (std::size_t i = 0; i < node.stages_in.size(); i++) {
    const auto& [largest, rest] = ports.inflows[i];
    if (node.stages_in[i] != stage) {
      others.insert(others.end(), {largest, rest});
      continue;
    }
    record[Target::Largest] = largest;
    record[Target::Rest] = rest;
  }
  record[Target::OtherCount] = std::ssize(others);
  record[Target::Others] = workspace.queue.table(others);
  targets.insert(targets.end(), record.begin(), record.end());
  targets.push_back(workspace.group_of(plane).layout);
}

}  // namespace

Route::Route(Workspace& workspace, int stage, const Schedule::Link& link, const Patch& its_patch, Word offers)
    : patch(&its_patch), task(workspace.grid(its_patch.targets[0].plane).count()) {
  Queue& queue = workspace.queue;
  const bool anywhere = patch->stencil->anywhere;
  const Grid& parents = workspace.grid(link.parent);
  const Grid& children = workspace.grid(patch->targets[0].plane);
  taps = anywhere ? every_point(*workspace.model, link.parent, parents, children) : patch->stencil->taps;
  task[RouteTask::Parents] = workspace.group_of(link.parent).layout;
  task[RouteTask::Children] = workspace.group_of(patch->targets[0].plane).layout;
  task[RouteTask::Offers] = offers;

  for (int axis = 0; axis < 3; axis++) {
    std::vector<Word> anchors(parents.size[axis]);
    for (int at = 0; at < parents.size[axis] && !anywhere; at++)
      anchors[at] = children.nearest(axis, at * parents.step);
    std::vector<Word> firsts(children.size[axis] + 1);
    for (Word at = 0; at < std::ssize(firsts); at++)
      firsts[at] = std::ranges::lower_bound(anchors, at) - anchors.begin();
    task[RouteTask::Anchors + axis] = queue.table(anchors);
    task[RouteTask::Firsts + axis] = queue.table(firsts);
  }

  const std::vector<Word> runs = runs_of(taps);
  task[RouteTask::Runs] = queue.table(runs);
  task[RouteTask::RunCount] = std::ssize(runs) / Run::Fields;
  std::vector<Word> probabilities;
  probabilities.reserve(taps.size());
  for (const Stencil::Tap& tap : taps) {
    probabilities.push_back(workspace.number(tap.probability));
    heaviest = std::max(heaviest, tap.probability);
  }
  task[RouteTask::Taps] = queue.table(probabilities);

  std::vector<Word> targets;
  for (const Patch::Target& target : patch->targets) {
    weights.push_back(link.slot->keep * target.probability / (anywhere ? static_cast<double>(children.count()) : 1));
    describe_target(workspace, stage, target.plane, weights.back(), targets);
  }
  heaviest *= std::ranges::max(weights);
  task[RouteTask::Targets] = queue.table(targets);
  task[RouteTask::TargetCount] = std::ssize(weights);
  // A child outside the image sends λ = 1.
  task[RouteTask::Outside] = workspace.number(std::accumulate(weights.begin(), weights.end(), 0.0));
}

void Route::describe_edges(const Workspace& workspace, int parent, Word address, std::vector<Word>& edges) const {
  for (std::size_t target = 0; target < weights.size(); target++)
    for (const auto& [offset, probability] : taps)
      edges.insert(edges.end(),
                   {address, task[RouteTask::Targets] + static_cast<Word>(target * Target::Fields * sizeof(Word)),
                    offset[0], offset[1], offset[2], workspace.number(weights[target] * probability),
                    patch->targets[target].plane == parent ? 1 : 0});
}

}  // namespace sg::cuda
