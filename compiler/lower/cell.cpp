#include "compiler/lower/cell.h"

#include <limits>

#include "compiler/lower/belief_change.h"
#include "compiler/lower/equations.h"
#include "compiler/lower/parents.h"
#include "runtime/inference/cell_records.h"

namespace sgc::lower {
namespace {

using namespace sg::cell;
using ir::Type;
using ir::Variable;
using sg::SweepPass;

constexpr sg::Word real_bytes = sg::vector_bytes(sg::Numbers::Float);

/// Keeps the prefix terms of a brick's sums and products on the way up, for the "all but one" terms on the way down.
/// Subtracting a term from the total instead would cancel exactly when that term matters.
class Tape {
 public:
  Tape(ir::Array values, Value zero) : values_(values), size_(zero) {}

  void push(Value prefix, Value term) const {
    const Value size = size_.get();
    values_.set(size, prefix);
    values_.set(size + 1, term);
    size_.set(size + 2);
  }
  [[nodiscard]] std::pair<Value, Value> pop() const {
    const Value size = size_.get() + -2;
    size_.set(size);
    const Value prefix = values_.get(size);
    return {prefix, values_.get(size + 1)};
  }

 private:
  ir::Array values_;
  Variable size_;
};

Crowd crowded(const Table& record, int field) {
  if (record.known_to_be(field, 0)) return Crowd::No;
  return record.known_to_be(field, 1) ? Crowd::Yes : Crowd::Perhaps;
}

class CellEmitter {
 public:
  CellEmitter(const Cell& cell, bool deep)
      : cell_(cell),
        memory_(*cell.memory),
        forward_(cell.pass != SweepPass::Backward),
        deep_(deep),
        zero_(cell.address.builder->number(0)),
        one_(zero_.like(1)),
        port_offset_(cell.index * cell.address.builder->number_bytes()),
        real_offset_(cell.index * sg::number_bytes(sg::Numbers::Float)),
        scratch_(memory_.scratch()) {}

  void emit(const Table& program) const {
    program.for_each(Program::Receivers, [&](const Table& receiver) { prepare(receiver); });
    program.for_each(Program::Lifts, [&](const Table& brick) {
      keep_below(brick, likelihood(brick) * sum_rules(brick, nullptr).total);
    });
    program.for_each(Program::Bricks, [&](const Table& brick) { update(brick); });
    program.for_each(Program::Posts, [&](const Table& pool) { post(pool); });
  }

 private:
  struct RuleSum {
    Value shared;  ///< The product of the slots that every rule has.
    Value rules;
    Value total;
  };

  [[nodiscard]] Value port(const Table& record, int field) const { return record[field] + port_offset_; }
  [[nodiscard]] Value pi_address(const Table& edge) const { return cell_.address + edge[Stored::At]; }
  [[nodiscard]] Value stored(const Table& edge, bool local = false) const {
    return local ? memory_.own(edge[Stored::At]) : load(pi_address(edge));
  }

  [[nodiscard]] Value inflow(const Table& record) const {
    const Value largest = load(port(record, Inflow::Largest));
    return either(largest, load(port(record, Inflow::Rest)));
  }

  template <class Record = Brick>
  [[nodiscard]] Value likelihood(const Table& record, bool foreseen = false) const {
    const Value offset = port_offset_ & record[Record::LikelihoodMask];
    const Value address = record[Record::Likelihood] + offset;
    if (foreseen) memory_.foresee_port(address);
    return load(address);
  }

  void add_stored(const Table& record, int list, const Parents& parents, bool local = false) const {
    record.for_each(list, [&](const Table& edge) { parents.add(stored(edge, local)); });
  }
  void add_inflows(const Table& record, int list, const Parents& parents) const {
    record.for_each(list, [&](const Table& ports) { parents.add(inflow(ports)); });
  }

  void count(Value at, Value probability) const {
    if (cell_.pass == SweepPass::Count) memory_.add_count(at, select(cell_.inside, probability, probability.like(0)));
  }

  void tally_edge(Value pi, Value lambda) const {
    if (cell_.totals) cell_.totals->product.set(with_edge(cell_.totals->product.get(), pi, lambda));
  }

  /// Local parents take turns: each sees the new π of those before it and the old π of those after it.
  void prepare(const Table& receiver) const {
    const Join join = join_for(crowded(receiver, Receiver::Crowded));
    const Value entries = receiver[Receiver::Scratch];
    const Parents distant(crowded(receiver, Receiver::Crowded), receiver.number(Receiver::Root));
    add_stored(receiver, Receiver::Distant, distant);
    add_inflows(receiver, Receiver::Inflows, distant);
    const Variable above(distant.total());
    scratch_.set(entries + Receiver::Settled, above.get());
    scratch_.set(entries + Receiver::Pending, above.get());

    const Variable below(likelihood<Receiver>(receiver));
    receiver.for_each(Receiver::Kept, [&](const Table& kept) { below.set(stored(kept, true)); });
    scratch_.set(entries + Receiver::Below, below.get());

    const Variable later(zero_);
    receiver.for_each_reversed(Receiver::Local, [&](const Table& edge) {
      scratch_.set(edge[LocalInput::Scratch] + Receiver::Later, later.get());
      later.set(join(later.get(), memory_.own(edge[LocalInput::At])));
    });
    receiver.for_each(Receiver::ForLifts, [&](const Table& edge) {
      const Value entry = edge[LocalInput::Scratch];
      scratch_.set(entry + Receiver::Others, join(above.get(), scratch_.get(entry + Receiver::Later)));
      above.set(join(above.get(), memory_.own(edge[LocalInput::At])));
    });
  }

  [[nodiscard]] Value local_lambda(const Table& edge, bool lifting) const {
    const Join join = join_for(crowded(edge, LocalEdge::Crowded));
    const Value child = edge[LocalEdge::Child];
    const Value entry = edge[LocalEdge::Scratch];
    const Value below = scratch_.get(child + Receiver::Below);
    if (lifting) return to_parent(below, scratch_.get(entry + Receiver::Others));
    const Value earlier = scratch_.get(child + Receiver::Pending);
    if (!edge.known_to_be(LocalEdge::Repeats, 0))
      scratch_.set(child + Receiver::Pending, join(earlier, memory_.own(edge[LocalEdge::At])));
    return to_parent(below, join(earlier, scratch_.get(entry + Receiver::Later)));
  }

  void send_local(const Table& edge, Value fresh, Value lambda) const {
    const Join join = join_for(crowded(edge, LocalEdge::Crowded));
    const Value at = edge[LocalEdge::At];
    const Value child = edge[LocalEdge::Child];
    memory_.foresee(at);
    const Value pi = memory_.damped(at, fresh);
    memory_.set_own(at, pi);
    const Value settled = join(scratch_.get(child + Receiver::Settled), pi);
    scratch_.set(child + Receiver::Settled, settled);
    scratch_.set(child + Receiver::Pending, settled);
    tally_edge(select(cell_.inside, pi, zero_), lambda);
  }

  [[nodiscard]] Value weight_of(const Table& slot, const Table& edge, int field) const {
    return slot.known_to_be(Slot::Certain, 1) ? one_ : edge.number(field);
  }

  /// S. Without a tape nothing will be sent.
  [[nodiscard]] Value sum_slot(const Table& slot, const Tape* tape) const {
    const Variable sum(slot.known_to_be(Slot::Certain, 1) ? zero_ : slot.number(Slot::Absent));
    const auto add = [&](Value weight, Value lambda, bool sent) {
      if (sent && tape != nullptr) tape->push(sum.get(), lambda);
      sum.set(multiply_add(weight, lambda, sum.get()));
    };
    for (const bool sent : {false, true})
      slot.for_each(sent == forward_ ? Slot::Ahead : Slot::Behind, [&](const Table& edge) {
        const Value lambda = load(memory_.lambda_address(edge[Edge::At]));
        if (tape != nullptr && (sent || deep_)) memory_.foresee(edge[Edge::At]);
        add(weight_of(slot, edge, Edge::Weight), lambda, sent);
      });
    slot.for_each(Slot::Local, [&](const Table& edge) {
      const Value lambda = local_lambda(edge, tape == nullptr);
      add(weight_of(slot, edge, LocalEdge::Weight), lambda, true);
    });
    slot.for_each(Slot::Links, [&](const Table& link) { sum.set(load(port(link, Link::Sum))); });
    return sum.get();
  }

  /// `odds` are those that the slot is used at all, leaving its own children out of account.
  void send_slot(const Table& slot, Fraction odds, Value sum, const Tape& tape) const {
    const Value used = share(odds, sum);
    const Variable later(zero_);
    const auto next = [&](Value weight, Value at) {
      const auto [earlier, lambda] = tape.pop();
      const Fraction pi = slot.known_to_be(Slot::Certain, 1) ? odds : to_option(odds, weight, earlier + later.get());
      later.set(multiply_add(weight, lambda, later.get()));
      count(at, to_real(used * weight * lambda));
      return std::pair(pi.value(), lambda);
    };
    slot.for_each(Slot::Links, [&](const Table& link) { store(port(link, Link::Odds), odds.value()); });
    slot.for_each_reversed(Slot::Local, [&](const Table& edge) {
      const auto [pi, lambda] = next(weight_of(slot, edge, LocalEdge::Weight), edge[LocalEdge::At]);
      send_local(edge, pi, lambda);
    });
    slot.for_each_reversed(forward_ ? Slot::Ahead : Slot::Behind, [&](const Table& edge) {
      const auto [any_pi, lambda] = next(weight_of(slot, edge, Edge::Weight), edge[Edge::At]);
      const Value pi = select(cell_.inside, any_pi, zero_);
      store(memory_.to_pi(memory_.lambda_address(edge[Edge::At])), pi);
      tally_edge(pi, lambda);
    });
    slot.for_each(forward_ ? Slot::Behind : Slot::Ahead, [&](const Table& edge) {
      const Value weighted = used * weight_of(slot, edge, Edge::Weight);
      count(edge[Edge::At], to_real(weighted * load(memory_.lambda_address(edge[Edge::At]))));
    });
  }

  [[nodiscard]] Value multiply_slots(const Table& owner, int list, const Tape* tape) const {
    const Variable product(one_);
    owner.for_each(list, [&](const Table& slot) {
      const Value sum = sum_slot(slot, tape);
      if (tape != nullptr) tape->push(product.get(), sum);
      product.set(product.get() * sum);
    });
    return product.get();
  }

  void send_slots(const Table& owner, int list, Fraction odds, const Tape& tape) const {
    const Variable later(odds.on);
    owner.for_each_reversed(list, [&](const Table& slot) {
      const auto [earlier, sum] = tape.pop();
      send_slot(slot, {earlier * later.get(), odds.off}, sum, tape);
      later.set(later.get() * sum);
    });
  }

  [[nodiscard]] RuleSum sum_rules(const Table& brick, const Tape* tape) const {
    const Value shared = multiply_slots(brick, Brick::Slots, tape);
    const Variable sum(select(from_bits(brick[Brick::NoRules]), one_, zero_));
    brick.for_each(Brick::Rules, [&](const Table& rule) {
      const Value product = multiply_slots(rule, Rule::Slots, tape);
      if (tape != nullptr) tape->push(sum.get(), product);
      sum.set(multiply_add(rule.number(Rule::Weight), product, sum.get()));
    });
    return {shared, sum.get(), shared * sum.get()};
  }

  void send_rules(const Table& brick, Value odds, const RuleSum& sum, const Tape& tape) const {
    const Fraction rule_odds = whole(odds * sum.shared);
    const Variable later(zero_);
    brick.for_each_reversed(Brick::Rules, [&](const Table& rule) {
      const auto [earlier, product] = tape.pop();
      const Value weight = rule.number(Rule::Weight);
      const Fraction picked = to_option(rule_odds, weight, earlier + later.get());
      count(rule[Rule::Count], to_real(share(picked, product) * product));
      send_slots(rule, Rule::Slots, picked, tape);
      later.set(multiply_add(weight, product, later.get()));
    });
    send_slots(brick, Brick::Slots, whole(odds * sum.rules), tape);
  }

  void keep_below(const Table& brick, Value below) const {
    brick.for_each(Brick::Kept, [&](const Table& kept) {
      memory_.foresee(kept[KeptBelow::At]);
      memory_.set_own(kept[KeptBelow::At], below);
      scratch_.set(kept[KeptBelow::Scratch] + Receiver::Below, below);
    });
  }

  void update(const Table& brick) const {
    const int answered = forward_ ? Brick::FromAhead : Brick::FromBehind;
    const Tape tape(memory_.tape(), port_offset_.like(0));
    if (cell_.totals) find_source(brick);

    const Parents parents(crowded(brick, Brick::Crowded), brick.number(Brick::Root));
    brick.for_each(forward_ ? Brick::FromBehind : Brick::FromAhead, [&](const Table& edge) {
      if (deep_) memory_.foresee(edge[Stored::At]);
      parents.add(stored(edge));
    });
    add_stored(brick, Brick::FromPools, parents);
    add_stored(brick, Brick::FromLocal, parents, true);
    brick.for_each(Brick::Outflows, [&](const Table& outflow) {
      const Parents narrow(crowded(brick, Brick::Crowded), parents.total());
      add_stored(brick, answered, narrow);
      store(port(outflow, Outflow::Above), narrow.total());
    });
    add_inflows(brick, Brick::Inflows, parents);
    brick.for_each(answered, [&](const Table& edge) {
      memory_.foresee(edge[Stored::At]);
      const Value pi = stored(edge);
      tape.push(parents.add(pi), pi);
    });
    const Value above = parents.total();

    const RuleSum sum = sum_rules(brick, &tape);
    // Most often only terminals are observed.
    const Value ratio =
        likelihood(brick, brick.known_to_be_empty(Brick::Slots) && brick.known_to_be_empty(Brick::Rules));
    const Value below = ratio * sum.total;
    keep_below(brick, below);
    brick.for_each(Brick::Outflows, [&](const Table& outflow) { store(port(outflow, Outflow::Below), below); });
    send_rules(brick, above * ratio, sum, tape);

    parents.turn_back();
    brick.for_each_reversed(answered, [&](const Table& edge) {
      const auto [earlier, pi] = tape.pop();
      const Value lambda = select(cell_.inside, to_parent(below, parents.leave_out(pi, earlier)), one_);
      store(memory_.to_lambda(pi_address(edge)), lambda);
      tally_edge(pi, lambda);
    });

    if (cell_.pass != SweepPass::Forward) measure(brick, select(cell_.inside, above * below, zero_));
    if (cell_.totals) audit(*cell_.totals, brick, above, ratio, sum.total);
  }

  void post(const Table& pool) const {
    const auto send = [&](int list, Value value) {
      pool.for_each(list, [&](const Table& edge) {
        store(list == Post::Totals ? memory_.lambda_address(edge[Stored::At]) : pi_address(edge), value);
      });
    };
    const Parents parents(Crowd::Perhaps, zero_);
    add_stored(pool, Post::Local, parents, true);
    send(Post::Totals, select(cell_.inside, parents.total(), zero_));
    send(Post::Likelihoods, select(cell_.inside, likelihood<Post>(pool), one_));
  }

  void measure(const Table& brick, Value odds) const {
    const Value address = brick[Brick::Belief] + real_offset_;
    const Value belief = probability(odds);
    memory_.foresee_port(address);
    const Value old = load(address, Type::Real);
    const auto [kept, change] = track_belief(odds, belief, old);
    store(address, cell_.totals ? belief : kept);
    if (cell_.totals) return;
    const Value statistics = brick[Brick::Statistics];
    memory_.add_statistic(statistics + Change * real_bytes, change);
    memory_.add_statistic(statistics + Mass * real_bytes, belief);
  }

  /// Writes the number of the parent with the largest π, counting from 1; 0 is the root.
  void find_source(const Table& brick) const {
    brick.for_each(Brick::Sources, [&](const Table& source) {
      const Variable strongest(brick.number(Brick::Root));
      const Variable number(zero_.builder->constant(Type::Real, 0));
      const Variable best(number.get());
      const auto consider = [&](Value pi) {
        number.set(number.get() + 1);
        best.set(select(strongest.get() < pi, number.get(), best.get()));
        strongest.set(max(strongest.get(), pi));
      };
      for (const int list : {Brick::FromBehind, Brick::FromAhead, Brick::FromPools, Brick::FromLocal})
        brick.for_each(list, [&](const Table& edge) { consider(stored(edge, list == Brick::FromLocal)); });
      brick.for_each(Brick::Inflows, [&](const Table& ports) { consider(inflow(ports)); });
      store(source[Source::Port] + real_offset_, best.get());
    });
  }

  void audit(const ReadoutTotals& totals, const Table& brick, Value any_above, Value ratio, Value rules) const {
    const Value above = select(cell_.inside, any_above, zero_);
    const Value below = ratio * rules;
    const Value odds = above * below;
    totals.product.set(with_brick(totals.product.get(), above, odds));
    count(brick[Brick::Count], probability(odds));
    count(brick[Brick::Count] + real_bytes, rooted(brick.number(Brick::Root), above, below));
    const Value weakest = totals.weakest_certainty.get();
    const Value claimed = select(cell_.inside, max(ratio, brick.number(Brick::Root)), zero_);
    const Value if_capped = select(claimed < brick.number(Brick::Cap), weakest, min(weakest, odds));
    const Value cap = saturation(*above.builder);
    const Value if_saturated = select(above < cap, if_capped, min(if_capped, min(above, cap) * below));
    totals.weakest_certainty.set(above.builder->numbers() == sg::Numbers::Wide ? if_capped : if_saturated);
    totals.strongest_message.set(max(totals.strongest_message.get(), max(above, max(rules, below))));
  }

  const Cell& cell_;
  const CellMemory& memory_;
  bool forward_;
  bool deep_;
  Value zero_;
  Value one_;
  Value port_offset_;
  Value real_offset_;
  ir::Array scratch_;
};

}  // namespace

ReadoutTotals start_totals(ir::Builder& builder) {
  return {Variable(builder.constant(Type::Product, 1)),
          Variable(builder.number(std::numeric_limits<double>::infinity())), Variable(builder.number(0))};
}

void emit_cell(const Cell& cell, const Table& program) {
  CellEmitter(cell, program.known_to_be(Program::Deep, 1)).emit(program);
}

}  // namespace sgc::lower
