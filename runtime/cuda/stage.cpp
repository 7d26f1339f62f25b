#include "runtime/cuda/stage.h"

#include <algorithm>
#include <numeric>

#include "runtime/inference/plane_counts.h"

namespace sg::cuda {
namespace {

constexpr Word word_bytes = sizeof(Word);
constexpr Word most_edge_threads = Word{1} << 16;
constexpr Word most_true_edges = (Word{1} << 31) - 1;  // For one link.
constexpr Word first_bytes_for_entries = Word{512} << 20;

}  // namespace

Stage::Stage(Workspace& workspace, int index, std::span<Word> capacities) : workspace_(workspace), index_(index) {
  Cursor measure(0);
  place(measure, false);
  rasters_ = Buffer(workspace.device, workspace.budget, measure.end(), "the wide slots");
  Cursor cursor(rasters_.address());
  place(cursor, true);
  write_links(capacities);
  write_gathers();
}

void Stage::place(Cursor& cursor, bool describe) {
  members_.clear();
  for (const int index : workspace_.schedule->stages[index_].links) {
    const Schedule::Link& link = workspace_.schedule->links[index];
    const Word parents = workspace_.grid(link.parent).count();
    Member& member = members_.emplace_back(Member{index, link.parent, {}, TaskWords<LinkTask>(parents)});
    // A cold start zeroes from Claimed up to Totals.
    member.task[LinkTask::Claimed] = cursor.take(word_bytes);
    member.task[LinkTask::Active] = cursor.take(parents * word_bytes);
    member.task[LinkTask::Owned] = cursor.take(parents * word_bytes);
    member.task[LinkTask::Sent] = cursor.take(workspace_.bytes(parents));
    member.task[LinkTask::Terms] = cursor.take(parents * Word{sizeof(float)});
    member.task[LinkTask::Totals] = cursor.take(parents * Word{sizeof(double)});
    for (const Patch& patch : link.slot->patches) {
      if (patch.targets.empty()) continue;
      const Word offers = cursor.take(workspace_.bytes(workspace_.grid(patch.targets[0].plane).count()));
      if (describe) member.routes.emplace_back(workspace_, index_, link, patch, offers);
    }
  }
}

void Stage::write_links(std::span<Word> capacities) {
  Queue& queue = workspace_.queue;
  const Schedule& schedule = *workspace_.schedule;
  std::vector<TaskWords<RouteTask>> routes;
  for (const Member& member : members_)
    for (const Route& route : member.routes) routes.push_back(route.task);
  offers_ = queue.prepare(Helper::Offer, routes);

  double bytes_for_all = 0;
  for (Word address = offers_.task; auto& [index, parent, its_routes, task] : members_) {
    const auto& [sum, odds] = workspace_.planes[parent].links[index - schedule.nodes[parent].links_out[0]];
    task[LinkTask::Parents] = workspace_.group_of(parent).layout;
    task[LinkTask::Sum] = sum;
    task[LinkTask::Odds] = odds;
    task[LinkTask::Routes] = address;
    task[LinkTask::RouteCount] = std::ssize(its_routes);
    std::vector<Word> edges;
    double heaviest = 0;
    for (const Route& route : its_routes) {
      route.describe_edges(workspace_, parent, std::exchange(address, address + offers_.stride), edges);
      heaviest = std::max(heaviest, route.heaviest);
    }
    task[LinkTask::Edges] = queue.table(edges);
    task[LinkTask::EdgeCount] = std::ssize(edges) / WideEdge::Fields;
    task[LinkTask::EntryBytes] = Entry::Fields * word_bytes + workspace_.bytes(2 * task[LinkTask::EdgeCount]);
    task[LinkTask::Absent] = workspace_.number(schedule.links[index].slot->absent);
    task[LinkTask::Heaviest] = workspace_.number(heaviest);
    task[LinkTask::Least] = Entry::Active;
    bytes_for_all += static_cast<double>(task[Task::Threads]) * static_cast<double>(task[LinkTask::EntryBytes]);
  }

  const Word room = std::min(first_bytes_for_entries, (workspace_.budget.limit - workspace_.budget.used) / 4);
  const double share =
      std::min(1.0, static_cast<double>(room) / static_cast<double>(schedule.stages.size()) / bytes_for_all);
  Cursor cursor(0);
  for (auto& [index, parent, its_routes, task] : members_) {
    Word& capacity = capacities[index];
    if (capacity == 0)
      capacity = std::max(Word{1}, static_cast<Word>(share * static_cast<double>(task[Task::Threads])));
    task[LinkTask::Capacity] = std::min(capacity, most_true_edges / task[LinkTask::EdgeCount]);
    task[LinkTask::Entries] = cursor.take(task[LinkTask::Capacity] * task[LinkTask::EntryBytes]);
    task[LinkTask::EdgeThreads] = std::min(most_edge_threads, task[LinkTask::Capacity] * task[LinkTask::EdgeCount]);
    edge_threads_ = std::max(edge_threads_, task[LinkTask::EdgeThreads]);
  }
  entries_ = Buffer(workspace_.device, workspace_.budget, cursor.end(), "the true edges of the wide slots");
  std::vector<TaskWords<LinkTask>> tasks;
  tasks.reserve(members_.size());
  for (Member& member : members_) {
    member.task[LinkTask::Entries] += entries_.address();
    tasks.push_back(member.task);
  }
  links_ = queue.prepare(Helper::Sum, tasks);
  for (auto& task : tasks) task[LinkTask::Least] = Entry::Fresh;
  fresh_links_ = queue.prepare(Helper::Sum, tasks);
}

void Stage::write_gathers() {
  std::map<int, std::vector<Word>> inputs;
  for (Word link = links_.task; const Member& member : members_) {
    Word first_edge = 0;
    for (Word address = member.task[LinkTask::Routes]; const Route& route : member.routes) {
      for (std::size_t target = 0; target < route.weights.size(); target++) {
        const int plane = route.patch->targets[target].plane;
        inputs[plane].insert(inputs[plane].end(),
                             {link, address, workspace_.number(route.weights[target]), first_edge});
        receivers_[plane].parents.push_back(member.parent);
        first_edge += std::ssize(route.taps);
      }
      address += offers_.stride;
    }
    link += links_.stride;
  }
  std::vector<TaskWords<GatherTask>> tasks;
  for (const auto& [plane, words] : inputs) {
    const std::vector<int>& stages = workspace_.schedule->nodes[plane].stages_in;
    const auto& [largest, rest] = workspace_.planes[plane].inflows[std::ranges::find(stages, index_) - stages.begin()];
    auto& task = tasks.emplace_back(workspace_.grid(plane).count());
    task[GatherTask::Children] = workspace_.group_of(plane).layout;
    task[GatherTask::Inputs] = workspace_.queue.table(words);
    task[GatherTask::InputCount] = std::ssize(words) / Input::Fields;
    task[GatherTask::Largest] = largest;
    task[GatherTask::Rest] = rest;
    task[GatherTask::Claims] = workspace_.raster;
  }
  gathers_ = workspace_.queue.prepare(Helper::Gather, tasks);
  for (Word task = gathers_.task; auto& [plane, receiver] : receivers_)
    receiver.launch = {workspace_.queue.kernel(Helper::Claim), std::exchange(task, task + gathers_.stride),
                       workspace_.grid(plane).count()};
}

void Stage::describe_reset(Fills& fills) const {
  for (const Member& member : members_)
    fills.add(member.task[LinkTask::Claimed], member.task[LinkTask::Totals] - member.task[LinkTask::Claimed], 0);
}

void Stage::describe_totals(std::vector<Reduction::Row>& rows) const {
  for (const Member& member : members_)
    rows.push_back({member.task[LinkTask::Totals], member.task[Task::Threads], Reduction::Kind::SumDoubles});
}

void Stage::up() {
  Queue& queue = workspace_.queue;
  queue.push(offers_);
  queue.push(Helper::TrueUp, links_, edge_threads_);
  queue.push(Helper::Sum, links_, links_.threads);
}

void Stage::down(double threshold, bp::Damping damping) {
  Queue& queue = workspace_.queue;
  queue.set(links_, LinkTask::TurnOn, workspace_.number(threshold));
  queue.set(links_, LinkTask::TurnOff, workspace_.number(damping.release(threshold)));
  queue.set(links_, LinkTask::Damping, damping.halvings);
  queue.push(Helper::Choose, links_, links_.threads);
  queue.push(Helper::TrueUp, fresh_links_, edge_threads_);
  queue.push(Helper::Sum, fresh_links_, links_.threads);
  queue.push(Helper::TrueDown, links_, edge_threads_);
  queue.push(gathers_);
}

void Stage::settle() {
  workspace_.queue.push(Helper::Settle, links_, links_.threads);
  for (auto& [plane, receiver] : receivers_) receiver.claims.clear();
}

void Stage::count(Counts& counts) {
  Queue& queue = workspace_.queue;
  const auto parts_of = [](const Member& member) {
    return std::clamp<Word>(most_edge_threads / member.task[LinkTask::EdgeCount], 1, member.task[Task::Threads]);
  };
  if (tally_results_.bytes() == 0) {
    std::vector<TaskWords<TallyTask>> tasks;
    Word bytes = 0;
    for (Word link = links_.task; const Member& member : members_) {
      auto& task = tasks.emplace_back(member.task[LinkTask::EdgeCount] * parts_of(member));
      task[TallyTask::Link] = std::exchange(link, link + links_.stride);
      task[TallyTask::Parts] = parts_of(member);
      task[TallyTask::Out] = std::exchange(bytes, bytes + task[Task::Threads] * Word{sizeof(double)});
    }
    tally_results_ = Buffer(workspace_.device, workspace_.budget, bytes, "the expected counts");
    for (auto& task : tasks) task[TallyTask::Out] += tally_results_.address();
    tallies_ = queue.prepare(Helper::Tally, tasks);
  }
  queue.push(tallies_);
  std::vector<double> parts(tally_results_.bytes() / sizeof(double));
  queue.download(parts, tally_results_.address());

  for (auto next = parts.begin(); const Member& member : members_) {
    const Slot& slot = *workspace_.schedule->links[member.link].slot;
    Counts::Slot& found = bp::counts_of(workspace_.model->planes[member.parent], slot, counts.planes[member.parent]);
    for (const Route& route : member.routes) {
      auto& [targets, taps] = found.patches[route.patch - slot.patches.data()];
      for (double& target : targets)
        for (std::size_t tap = 0; tap < route.taps.size(); tap++, next += parts_of(member)) {
          const double count = std::accumulate(next, next + parts_of(member), 0.0);
          target += count;
          if (!taps.empty()) taps[tap] += count;
        }
    }
  }
}

void Stage::raise(std::span<Word> capacities) const {
  for (const auto& [index, parent, routes, task] : members_) {
    std::vector<Word> claimed(1);
    workspace_.queue.download(claimed, task[LinkTask::Claimed]);
    if (claimed[0] <= task[LinkTask::Capacity]) continue;
    if (task[LinkTask::Capacity] < capacities[index])
      throw Error("a wide slot needs more than 2e9 true edges, which is the limit on a GPU; raise the tolerance");
    capacities[index] = std::min(2 * claimed[0], task[Task::Threads]);
  }
}

std::optional<Brick> Stage::strongest_claim(const Brick& child) const {
  const auto& [parents, launch, claims] = receivers_.at(child.plane);
  if (claims.empty()) {
    claims.resize(launch.threads);
    workspace_.queue.push(launch);
    workspace_.queue.download(claims, workspace_.raster);
  }
  const Word claim = claims[child.index] - 1;
  if (claim < 0) return std::nullopt;
  return Brick{parents[claim % std::ssize(parents)], claim / std::ssize(parents)};
}

}  // namespace sg::cuda
