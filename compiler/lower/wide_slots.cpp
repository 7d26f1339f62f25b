#include "compiler/lower/wide_slots.h"

#include "compiler/lower/wide_equations.h"
#include "runtime/inference/link_records.h"

namespace sgc::lower {
namespace {

using namespace sg::link;
using ir::Builder;
using ir::Type;
using ir::Variable;
using ir::Words;
using sg::Word;

constexpr Word word_bytes = sizeof(Word);

Value zero(Value any) { return any.builder->number(0); }

void store_one(Value address, Value number) { store(address, number, number.builder->constant(Type::Mask, 1)); }

/// Visits `count` consecutive numbers a vector at a time.
void for_each_vector(Value count, const std::function<void(Value vector, Value bytes, Value mask)>& visit) {
  Builder& builder = *count.builder;
  builder.loop((count + (sg::lanes - 1)) / count.like(sg::lanes), [&](Value i) {
    const Value left = count - i * sg::lanes;
    visit(i, i * builder.vector_bytes(), lane_range(count.like(0), left));
  });
}

void emit_offer(Words task) {
  Builder& builder = *task.address.builder;
  const Value targets = task[OfferTask::Targets];
  const Value target_count = task[OfferTask::TargetCount];
  builder.loop(task[OfferTask::Rows], [&](Value row) {
    const Value child = (task[OfferTask::Child] + row * task[OfferTask::ChildPitch]) * builder.number_bytes();
    const Value out = task[OfferTask::Out] + row * task[OfferTask::OutPitch] * builder.number_bytes();
    for_each_vector(task[OfferTask::Columns], [&](Value, Value bytes, Value mask) {
      const Variable sum(zero(mask));
      builder.loop(target_count, [&](Value i) {
        add_offer(sum, {targets + i * (Target::Fields * word_bytes)}, child + bytes, mask);
      });
      store(out + bytes, sum.get(), mask);
    });
  });
}

/// Several sums at once hide each other's latency.
std::vector<Variable> group_of_sums(Builder& builder) {
  std::vector<Variable> sums;
  sums.reserve(ConvolveTask::vectors);
  for (int i = 0; i < ConvolveTask::vectors; i++) sums.emplace_back(builder.number(0));
  return sums;
}

void emit_convolve(Words task) {
  Builder& builder = *task.address.builder;
  const Value in = task[ConvolveTask::In];
  const Value out = task[ConvolveTask::Out];
  const Value taps = task[ConvolveTask::Taps];
  const Value tap_count = task[ConvolveTask::TapCount];
  builder.loop(task[ConvolveTask::Groups], [&](Value group) {
    const Value first = group * (ConvolveTask::vectors * builder.vector_bytes());
    const std::vector<Variable> sums = group_of_sums(builder);
    builder.loop(tap_count, [&](Value index) {
      const Words tap{taps + index * (2 * word_bytes)};
      const Value from = in + first + tap[0];
      const Value weight = tap.number(1);
      for (int i = 0; i < ConvolveTask::vectors; i++)
        sums[i].set(multiply_add(weight, load(from + i * builder.vector_bytes()), sums[i].get()));
    });
    for (int i = 0; i < ConvolveTask::vectors; i++) store(out + first + i * builder.vector_bytes(), sums[i].get());
  });
}

void emit_choose(Words task) {
  const Value odds_port = task[ChooseTask::Odds];
  const Value sum_port = task[ChooseTask::Sum];
  const Value active_words = task[ChooseTask::Active];
  const Value heaviest = task.number(ChooseTask::Heaviest);
  const Value turn_on = task.number(ChooseTask::TurnOn);
  const Value turn_off = task.number(ChooseTask::TurnOff);
  const Variable sent(task.address.builder->constant(Type::Real, 0));
  const Variable used(sent.get());
  for_each_vector(task[ChooseTask::Count], [&](Value vector, Value bytes, Value mask) {
    const Value odds = load(odds_port + bytes, mask, zero(mask));
    const Value sum = load(sum_port + bytes, mask, zero(mask));
    const Value word = active_words + vector * word_bytes;
    const Value threshold = select(from_bits(load(word, Type::Index)), turn_off, turn_on);
    const Value active = threshold < parent_strength(odds, sum, heaviest);
    store(word, to_bits(active));
    const Value pi = select(active, zero(mask), share(whole(odds), sum));
    store(odds_port + bytes, select(active, odds, pi), mask);
    sent.set(sent.get() + to_real(pi));
    used.set(used.get() + to_real(pi * sum));
  });
  store(task[ChooseTask::Sums], sent.get());
  store(task[ChooseTask::Sums] + sg::vector_bytes(sg::Numbers::Float), used.get());
}

void emit_compound(Words task) {
  const Value values = task[CompoundTask::Values];
  for_each_vector(task[CompoundTask::Count], [&](Value, Value bytes, Value mask) {
    store(values + bytes, compound(load(values + bytes, mask, zero(mask))), mask);
  });
}

struct TrueEdges {
  Words piece;
  Words target;
  Value mask;
  Value child_bytes;
  Value pi_address;
  Value lambda_address;

  [[nodiscard]] Value weight() const {
    const Value taps = load(piece[Piece::Weights], mask, zero(mask));
    return taps * target.number(Target::Weight);
  }
};

void for_each_entry(Words task, const std::function<void(Words)>& visit) {
  const Value entries = task[EntriesTask::Entries];
  task.address.builder->loop(task[EntriesTask::Count],
                             [&](Value i) { visit({load(entries + i * word_bytes, Type::Index)}); });
}

void for_each_piece(Words entry, const std::function<void(const TrueEdges&)>& visit) {
  Builder& builder = *entry.address.builder;
  const Value messages = entry[Entry::Messages];
  builder.loop(entry[Entry::PieceCount], [&](Value i) {
    const Words piece{entry.at(Entry::Fields) + i * (Piece::Fields * word_bytes)};
    const Value pi = messages + i * (2 * builder.vector_bytes());
    visit({piece,
           {piece[Piece::Target]},
           from_bits(piece[Piece::Mask]),
           piece[Piece::Child] * builder.number_bytes(),
           pi,
           pi + builder.vector_bytes()});
  });
}

void emit_true_up(Words task) {
  for_each_entry(task, [&](Words entry) {
    const SplitSum sum(zero(entry.address));
    const auto& [largest, rest] = sum;
    for_each_piece(entry, [&](const TrueEdges& edges) {
      const Child child = load_child(edges.target, edges.child_bytes, edges.mask);
      const Value lambda = child.to_true_parent(load(edges.pi_address));
      store(edges.lambda_address, lambda);
      sum.add(edges.weight() * lambda);
    });
    for (int distance = sg::lanes / 2; distance > 0; distance /= 2) {
      rest.set(rest.get() + swap_lanes(rest.get(), distance));
      sum.add(swap_lanes(largest.get(), distance));
    }
    const Value spare = rest.get() + entry.number(Entry::Absent);
    const Value total = spare + largest.get();
    store_one(entry.at(Entry::Largest), largest.get());
    store_one(entry.at(Entry::Spare), spare);
    store_one(entry.at(Entry::Total), total);
    const Value parent = entry[Entry::Parent] * entry.address.builder->number_bytes();
    store_one(task[EntriesTask::Sum] + parent, total);
  });
}

void emit_true_down(Words task) {
  const Value damping = task[EntriesTask::Damping];
  for_each_entry(task, [&](Words entry) {
    const TrueParent parent{entry.number(Entry::Odds), entry.number(Entry::Total), entry.number(Entry::Largest),
                            entry.number(Entry::Spare)};
    for_each_piece(entry, [&](const TrueEdges& edges) {
      const Value weight = edges.weight();
      const Value pi = parent.to_child(weight, load(edges.lambda_address));
      store(edges.pi_address, blend(load(edges.pi_address), pi, damping));
    });
  });
}

void emit_scatter(Words task) {
  const Value low = task[EntriesTask::Low];
  const Value high = task[EntriesTask::High];
  for_each_entry(task, [&](Words entry) {
    for_each_piece(entry, [&](const TrueEdges& edges) {
      const Value key = edges.piece[Piece::Key];
      const Value first = low - key;
      const Value mask = edges.mask & lane_range(first, high - key);
      const Value largest_address = edges.target[Target::Largest] + edges.child_bytes;
      const Value rest_address = edges.target[Target::Rest] + edges.child_bytes;
      const Value pi = load(edges.pi_address);
      const Value largest = load(largest_address, mask, zero(mask));
      const Value rest = load(rest_address, mask, zero(mask));
      store(rest_address, rest_with(rest, largest, pi), mask);
      store(largest_address, max(largest, pi), mask);
    });
  });
}

void emit_settle(Words task) {
  const Variable product(task.address.builder->constant(Type::Product, 1));
  for_each_entry(task, [&](Words entry) {
    for_each_piece(entry, [&](const TrueEdges& edges) {
      const Value pi = load(edges.pi_address);
      const Value lambda = load(edges.lambda_address);
      product.set(with_edge(product.get(), pi, lambda));
    });
  });
  store(task[EntriesTask::Out], product.get());
}

void emit_correlate(Words task) {
  Builder& builder = *task.address.builder;
  const Value parents = task[CorrelateTask::Parents];
  builder.loop(task[CorrelateTask::OffsetCount], [&](Value tap) {
    const Value offset = load(task[CorrelateTask::Offsets] + tap * word_bytes, Type::Index);
    const Value children = task[CorrelateTask::Children] + offset;
    const std::vector<Variable> sums = group_of_sums(builder);
    builder.loop(task[CorrelateTask::Groups], [&](Value group) {
      for (int i = 0; i < ConvolveTask::vectors; i++) {
        const Value at = (group * ConvolveTask::vectors + i) * builder.vector_bytes();
        const Value parent = load(parents + at);
        const Value child = load(children + at);
        sums[i].set(multiply_add(parent, child, sums[i].get()));
      }
    });
    Value total = zero(tap);
    for (const Variable& sum : sums) total = total + sum.get();
    store(task[CorrelateTask::Out] + tap * sg::vector_bytes(sg::Numbers::Float), to_real(total));
  });
}

void emit_true_count(Words task) {
  for_each_entry(task, [&](Words entry) {
    const Value odds = entry.number(Entry::Odds);
    const Value used = share(whole(odds), entry.number(Entry::Total));
    // The runtime counts the children outside the image from this.
    store_one(entry.at(Entry::Odds), used);
    for_each_piece(entry, [&](const TrueEdges& edges) {
      const Value weight = edges.weight();
      const Value count = to_real(used * weight * load(edges.lambda_address));
      add_to(task[EntriesTask::Out] + edges.piece[Piece::Count], count);
    });
  });
}

}  // namespace

void emit_link_pass(Builder& builder, sg::LinkPass pass) {
  constexpr std::array<void (*)(Words), sg::link_passes> emitters{
      emit_offer,     emit_convolve, emit_choose, emit_compound,  emit_true_up,
      emit_true_down, emit_scatter,  emit_settle, emit_correlate, emit_true_count};
  emitters[static_cast<int>(pass)]({builder.task()});
}

}  // namespace sgc::lower
