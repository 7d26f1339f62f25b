#include "runtime/inference/cell_program.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <utility>

#include "runtime/inference/cell_records.h"

namespace sg {
namespace {

using Kind = Schedule::Edge::Kind;

using ReceiverId = std::pair<int, int>;  ///< A plane, and one of its pools or -1.

ReceiverId receiver_of(const Schedule::Edge& local) { return {local.child, local.pool}; }

class ProgramBuilder {
 public:
  ProgramBuilder(const Model& model, const Schedule& schedule, const Schedule::Group& group, Numbers numbers,
                 const Placement& placement)
      : model_(model),
        schedule_(schedule),
        group_(group),
        numbers_(numbers),
        placement_(placement),
        symbols_(symbols_of(model, group)),
        rigid_(std::ranges::none_of(group.edges, [&](int edge) { return schedule.edges[edge].elastic; })) {
    for (const int edge : group.edges)
      if (edge_at(edge).kind() == Kind::Local) local_inputs_[receiver_of(edge_at(edge))].edges.push_back(edge);
    Word next = cell::Receiver::EdgeEntries * (std::ssize(group.edges) - group.ahead - group.behind);
    for (auto& [receiver, inputs] : local_inputs_)
      inputs.scratch = std::exchange(next, next + cell::Receiver::ScratchEntries);
  }

  [[nodiscard]] Record build() const {
    Record program(cell::Program::schema);
    // With more vectors in the rows that an edge spans, a tile's width of them outgrows the second-level cache.
    constexpr int cached_row_vectors = 600;
    const bool deep = group_.reach[2] > 0 || (rigid_ && group_.reach[1] * group_.cell_vectors > cached_row_vectors);
    program.set(cell::Program::Deep, deep ? 1 : 0, true);
    for (const int plane : group_.planes) {
      if (local_inputs_.contains({plane, -1})) describe_receiver({plane, -1}, program.add(cell::Program::Receivers));
      describe_brick(plane, program.add(cell::Program::Bricks));
    }
    for (const int pool : group_.pools) {
      const ReceiverId receiver{schedule_.pools[pool].child, pool};
      if (local_inputs_.contains(receiver)) describe_receiver(receiver, program.add(cell::Program::Receivers));
      describe_post(schedule_.pools[pool], program.add(cell::Program::Posts));
    }
    for (const int plane : std::views::reverse(group_.planes))
      if (schedule_.nodes[plane].lifted) describe_lift(plane, program.add(cell::Program::Lifts));
    return program;
  }

 private:
  struct LocalInputs {
    std::vector<int> edges;  ///< In the order in which their parents read them.
    Word scratch = 0;
  };

  [[nodiscard]] const Schedule::Edge& edge_at(int edge) const { return schedule_.edges[edge]; }
  [[nodiscard]] Word number(double value) const { return encode(numbers_, value); }
  [[nodiscard]] Word bytes(int vectors) const { return vectors * vector_bytes(numbers_); }
  [[nodiscard]] Word scratch_of(const Schedule::Edge& local) const {
    return Word{cell::Receiver::EdgeEntries} * (local.vector - group_.ahead - group_.behind);
  }

  [[nodiscard]] PlanePorts ports_of(int plane) const {
    if (!placement_.ports.empty()) return placement_.ports[plane];
    PlanePorts unplaced;
    unplaced.inflows.resize(schedule_.nodes[plane].stages_in.size());
    unplaced.links.resize(schedule_.nodes[plane].links_out.size());
    return unplaced;
  }

  void add_input(const Schedule::Edge& edge, int list, Record& record) const {
    Word at = bytes(edge.vector);
    for (int axis = 0; axis < 3; axis++)
      at -=
          std::clamp(edge.offset[axis], -placement_.reach[axis], placement_.reach[axis]) * placement_.cell_stride[axis];
    if (placement_.far_end && edge.kind() != Kind::Local) at = placement_.far_end(edge);
    record.add(list).set(cell::Stored::At, at, rigid_ && edge.kind() == Kind::Local);
  }

  static void add_inflows(const PlanePorts& ports, int list, Record& record) {
    for (const auto& [largest, rest] : ports.inflows)
      record.add(list).set(cell::Inflow::Largest, largest).set(cell::Inflow::Rest, rest);
  }

  [[nodiscard]] Word crowded(int plane) const {
    constexpr int most_parents = 8;
    const Schedule::Node& node = schedule_.nodes[plane];
    const bool pooled = std::ranges::any_of(node.edges_in, [&](int edge) { return edge_at(edge).pool >= 0; });
    // Local parents take turns, so they never all claim the brick at once.
    const auto distant =
        std::ranges::count_if(node.edges_in, [&](int edge) { return edge_at(edge).kind() != Kind::Local; });
    return node.terminal() && (distant > most_parents || pooled || any_elastic(node.edges_in)) ? 1 : 0;
  }

  [[nodiscard]] bool any_elastic(const std::vector<int>& edges) const {
    return std::ranges::any_of(edges, [&](int edge) { return edge_at(edge).elastic; });
  }

  void add_own(int edge, int list, Record& record) const {
    record.add(list).set(cell::Stored::At, bytes(edge_at(edge).vector), rigid_);
  }

  void describe_post(const Schedule::Pool& pool, Record& record) const {
    using cell::Post;
    const PlanePorts ports = ports_of(pool.child);
    record.set(Post::Likelihood, ports.likelihood).set(Post::LikelihoodMask, ports.likelihood_mask);
    for (const int edge : pool.edges) add_own(edge, Post::Local, record);
    for (const int edge : pool.totals_out) add_own(edge, Post::Totals, record);
    for (const int index : group_.pools)
      if (const Schedule::Pool& other = schedule_.pools[index];
          pool.likelihood < 0 && other.child == pool.child && other.likelihood >= 0)
        add_input(edge_at(other.likelihood), Post::Likelihoods, record);
    for (Record::List& list : record.lists) list.elastic = !rigid_;
  }

  void describe_receiver(ReceiverId receiver, Record& record) const {
    using cell::Receiver;
    const int plane = receiver.first;
    const Schedule::Pool* pool = receiver.second < 0 ? nullptr : &schedule_.pools[receiver.second];
    const Schedule::Node& node = schedule_.nodes[plane];
    const LocalInputs& inputs = local_inputs_.at(receiver);
    const PlanePorts ports = ports_of(plane);
    record.set(Receiver::Root, root_odds(model_.planes[plane], numbers_))
        .set(Receiver::Scratch, inputs.scratch, rigid_);
    record.set(Receiver::Likelihood, ports.likelihood).set(Receiver::LikelihoodMask, ports.likelihood_mask);
    for (const int edge : pool != nullptr ? pool->totals_in : node.edges_in)
      if (edge_at(edge).kind() != Kind::Local) add_input(edge_at(edge), Receiver::Distant, record);
    if (pool != nullptr && pool->likelihood >= 0) add_own(pool->likelihood, Receiver::Kept, record);
    add_inflows(ports, Receiver::Inflows, record);
    record.set(Receiver::Crowded, crowded(plane), true);
    for (const int edge : inputs.edges)
      record.add(Receiver::Local)
          .set(cell::LocalInput::At, bytes(edge_at(edge).vector), rigid_)
          .set(cell::LocalInput::Scratch, scratch_of(edge_at(edge)), rigid_);
    record.lists[Receiver::Distant].elastic = record.lists[Receiver::Local].elastic =
        any_elastic(node.edges_in) || any_elastic(inputs.edges);
    if (std::ranges::any_of(inputs.edges, [&](int edge) { return schedule_.nodes[edge_at(edge).parent].lifted; }))
      record.lists[Receiver::ForLifts] = record.lists[Receiver::Local];
    if (node.kept_below >= 0) record.add(Receiver::Kept).set(cell::Stored::At, bytes(node.kept_below), rigid_);
  }

  void describe_slot(const Schedule::Choice& choice, const Schedule::Node& node, const PlanePorts& ports,
                     const std::map<ReceiverId, int>& local_children, Record& record) const {
    using cell::Slot;
    record.set(Slot::Absent, number(choice.absent)).set(Slot::Certain, choice.certain ? 1 : 0, true);
    for (const int list : {Slot::Ahead, Slot::Behind, Slot::Local}) record.lists[list].elastic = choice.elastic;
    if (choice.link >= 0) {
      const auto& [sum, odds] = ports.links[choice.link - node.links_out[0]];
      record.add(Slot::Links).set(cell::Link::Sum, sum).set(cell::Link::Odds, odds);
    }
    for (const int index : choice.edges) {
      const Schedule::Edge& edge = edge_at(index);
      if (edge.kind() != Kind::Local) {
        record.add(edge.kind() == Kind::Ahead ? Slot::Ahead : Slot::Behind)
            .set(cell::Edge::At, bytes(edge.vector), rigid_)
            .set(cell::Edge::Weight, number(edge.weight));
        continue;
      }
      record.add(Slot::Local)
          .set(cell::LocalEdge::At, bytes(edge.vector), rigid_)
          .set(cell::LocalEdge::Weight, number(edge.weight))
          .set(cell::LocalEdge::Child, local_inputs_.at(receiver_of(edge)).scratch, rigid_)
          .set(cell::LocalEdge::Scratch, scratch_of(edge), rigid_)
          .set(cell::LocalEdge::Crowded, crowded(edge.child), true)
          .set(cell::LocalEdge::Repeats, local_children.at(receiver_of(edge)) > 1 ? 1 : 0, true);
    }
  }

  /// All that a brick's odds from below depend on.
  void describe_lift(int plane, Record& record) const {
    using cell::Brick;
    const Schedule::Node& node = schedule_.nodes[plane];
    const PlanePorts ports = ports_of(plane);
    std::map<ReceiverId, int> local_children;
    for (const int edge : node.edges_out)
      if (edge_at(edge).kind() == Kind::Local) local_children[receiver_of(edge_at(edge))]++;
    const auto add_slots = [&](const std::vector<Schedule::Choice>& choices, int list, Record& owner) {
      for (const Schedule::Choice& choice : choices)
        describe_slot(choice, node, ports, local_children, owner.add(list));
    };
    record.set(Brick::Likelihood, ports.likelihood).set(Brick::LikelihoodMask, ports.likelihood_mask);
    record.set(Brick::NoRules, node.alternatives.empty() ? all_lanes : 0, true);
    add_slots(node.choices, Brick::Slots, record);
    for (int count = node.first_count + 2; const Schedule::Alternative& alternative : node.alternatives) {
      Record& rule = record.add(Brick::Rules).set(cell::Rule::Weight, number(alternative.probability));
      add_slots(alternative.choices, cell::Rule::Slots, rule.set(cell::Rule::Count, bytes(count++), rigid_));
    }
    if (node.kept_below >= 0)
      record.add(Brick::Kept)
          .set(cell::KeptBelow::At, bytes(node.kept_below), rigid_)
          .set(cell::KeptBelow::Scratch, local_inputs_.at({plane, -1}).scratch, rigid_);
  }

  void describe_brick(int plane, Record& record) const {
    using cell::Brick;
    const Schedule::Node& node = schedule_.nodes[plane];
    const PlanePorts ports = ports_of(plane);
    const Word symbol = std::ranges::find(symbols_, model_.planes[plane].symbol) - symbols_.begin();
    describe_lift(plane, record);
    record.set(Brick::Root, root_odds(model_.planes[plane], numbers_)).set(Brick::Belief, ports.belief);
    record.set(Brick::Count, bytes(node.first_count), rigid_).set(Brick::Crowded, crowded(plane), true);
    record.set(Brick::Cap, encode_log(numbers_, certainty_cap(model_.planes[plane], numbers_)));
    record.set(Brick::Statistics, symbol * cell::StatisticCount * vector_bytes(Numbers::Float), true);
    // An edge that points ahead comes from behind. A pool's total, like a local edge, is only read.
    constexpr std::array lists{Brick::FromBehind, Brick::FromAhead, Brick::FromLocal};
    for (const int index : node.edges_in) {
      const Schedule::Edge& edge = edge_at(index);
      const bool total = edge.role == Schedule::Edge::Role::Total;
      add_input(edge, total ? Brick::FromPools : lists[static_cast<int>(edge.kind())], record);
    }
    for (const int list : lists) record.lists[list].elastic = any_elastic(node.edges_in);
    add_inflows(ports, Brick::Inflows, record);
    if (node.has_outflow())
      record.add(Brick::Outflows)
          .set(cell::Outflow::Below, ports.outflow.first)
          .set(cell::Outflow::Above, ports.outflow.second);
    if (!node.edges_in.empty()) record.add(Brick::Sources).set(cell::Source::Port, ports.source);
  }

  const Model& model_;
  const Schedule& schedule_;
  const Schedule::Group& group_;
  Numbers numbers_;
  const Placement& placement_;
  std::vector<int> symbols_;
  bool rigid_;  ///< The cell's layout does not change with the grammar's numbers.
  std::map<ReceiverId, LocalInputs> local_inputs_;
};

}  // namespace

double certainty_cap(const Plane& plane, Numbers numbers) {
  if (numbers == Numbers::Wide) return 1e6;
  // Far enough above 1/root to outweigh the prior, and low enough for a few such odds to be multiplied.
  const double extra = numbers == Numbers::Double ? 1e20 : 1;
  return std::log(plane.root > 0 && plane.root < 1 ? std::min(1e10 * extra / plane.root, 1e20 * extra * extra)
                                                   : 1e14 * extra * extra);
}

std::vector<int> symbols_of(const Model& model, const Schedule::Group& group) {
  std::vector<int> symbols;
  for (const int plane : group.planes)
    if (symbols.empty() || symbols.back() != model.planes[plane].symbol) symbols.push_back(model.planes[plane].symbol);
  return symbols;
}

Word root_odds(const Plane& plane, Numbers numbers) {
  return plane.root < 1 ? encode(numbers, plane.root / (1 - plane.root))
                        : encode_log(numbers, certainty_cap(plane, numbers));
}

Word tape_vectors(const Schedule& schedule, const Schedule::Group& group) {
  std::size_t most = 0;
  for (const int plane : group.planes) {
    const Schedule::Node& node = schedule.nodes[plane];
    std::size_t items = node.edges_in.size() + node.edges_out.size() + node.links_out.size() + node.choices.size();
    for (const Schedule::Alternative& alternative : node.alternatives) items += 1 + alternative.choices.size();
    most = std::max(most, items);
  }
  return 2 * static_cast<Word>(most);
}

Word scratch_vectors(const Schedule::Group& group) {
  return cell::Receiver::EdgeEntries * (std::ssize(group.edges) - group.ahead - group.behind) +
         cell::Receiver::ScratchEntries * (std::ssize(group.planes) + std::ssize(group.pools));
}

Record cell_program(const Model& model, const Schedule& schedule, const Schedule::Group& group, Numbers numbers,
                    const Placement& placement) {
  return ProgramBuilder(model, schedule, group, numbers, placement).build();
}

std::vector<Record> cell_programs(const Model& model, const Schedule& schedule, Numbers numbers) {
  std::vector<Record> programs;
  programs.reserve(schedule.groups.size());
  for (const Schedule::Group& group : schedule.groups)
    programs.push_back(cell_program(model, schedule, group, numbers));
  return programs;
}

}  // namespace sg
