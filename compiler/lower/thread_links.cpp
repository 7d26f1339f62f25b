#include "compiler/lower/threads.h"
#include "compiler/lower/wide_equations.h"

// Wide slots as gathers: every sum is one thread's, in a fixed order, so results repeat bit for bit.
namespace sgc::lower {
namespace {

using namespace sg::cuda;
using ir::Type;
using ir::Variable;
using ir::Words;

Value zero(Value any) { return any.builder->number(0); }
Value port_bytes(const ThreadLayout& layout, const Point& at) {
  return layout.index(at) * at[0].builder->number_bytes();
}

Point anchor_of(Words route, const Point& parent) {
  Point anchor;
  for (int axis = 0; axis < 3; axis++) anchor[axis] = word_at(route[RouteTask::Anchors + axis], parent[axis]);
  return anchor;
}

Point shifted(Point at, Words offset) {
  for (int axis = 0; axis < 3; axis++) at[axis] = at[axis] + offset[axis];
  return at;
}

/// The messages of one parent's true edges.
struct Messages {
  Words link;
  Words entry;
  [[nodiscard]] Value pi(Value edge) const { return number_address(entry.at(Entry::Fields), edge); }
  [[nodiscard]] Value lambda(Value edge) const { return pi(edge + link[LinkTask::EdgeCount]); }
  [[nodiscard]] Words edge(Value index) const {
    return {link[LinkTask::Edges] + index * (WideEdge::Fields * word_size)};
  }
  [[nodiscard]] Value due() const { return link[LinkTask::Least] + -1 < entry[Entry::Status]; }
};

/// Where a parent's edge leads.
struct Reach {
  Value inside;
  Value itself;
  Value bytes;
};

Reach reach(Words link, Words edge, Value parent) {
  const Words route{edge[WideEdge::Route]};
  const ThreadLayout children{{Words{edge[WideEdge::Target]}[Target::Layout]}};
  const Point at = shifted(anchor_of(route, ThreadLayout{{link[LinkTask::Parents]}}.from_raster(parent)),
                           {edge.at(WideEdge::Offset)});
  const Value inside = children.contains(at);
  const Value apart = (children.raster(at) < parent) | (parent < children.raster(at));
  return {inside, inside & is_set(edge[WideEdge::Itself]) & !apart, port_bytes(children, at)};
}

struct TrueEdge {
  Messages messages;
  Value index;
  Value present;  ///< Its child is inside the image, and is not its parent.
  Value child_bytes;
};

void for_each_true_edge(Words link, const std::function<void(const TrueEdge&)>& visit) {
  const Value thread = thread_of(link);
  const Value threads = link[LinkTask::EdgeThreads];
  const Value count = link[LinkTask::EdgeCount];
  const Value total = min(word_at(link[LinkTask::Claimed], thread.like(0)), link[LinkTask::Capacity]) * count;
  when((thread < threads) & (thread < total), [&] {
    thread.builder->loop((total - thread + -1) / threads + 1, [&](Value turn) {
      const Value number = thread + turn * threads;
      const Value slot = number / count;
      const Messages messages{link, {link[LinkTask::Entries] + slot * link[LinkTask::EntryBytes]}};
      when(messages.due(), [&] {
        const Value index = number - slot * count;
        const Reach child = reach(link, messages.edge(index), messages.entry[Entry::Parent]);
        visit({messages, index, child.inside & !child.itself, child.bytes});
      });
    });
  });
}

void emit_true_up(Words link) {
  for_each_true_edge(link, [&](const TrueEdge& edge) {
    const Value fresh = link.address.like(Entry::Active) < link[LinkTask::Least];
    const Value pi = select(fresh, zero(fresh), load(edge.messages.pi(edge.index)));
    const Variable lambda(pi.like(1));
    when(edge.present, [&] {
      const Words target{edge.messages.edge(edge.index)[WideEdge::Target]};
      lambda.set(load_child(target, edge.child_bytes, always(pi)).to_true_parent(pi));
    });
    store(edge.messages.pi(edge.index), pi, fresh);
    store(edge.messages.lambda(edge.index), lambda.get());
  });
}

void emit_true_down(Words link) {
  for_each_true_edge(link, [&](const TrueEdge& edge) {
    const auto field = [&](int which) { return load(edge.messages.entry.at(which)); };
    const TrueParent parent{field(Entry::Odds), field(Entry::Total), field(Entry::Largest), field(Entry::Spare)};
    const Value address = edge.messages.pi(edge.index);
    const Value pi = parent.to_child(edge.messages.edge(edge.index).number(WideEdge::Weight),
                                     load(edge.messages.lambda(edge.index)));
    store(address, blend(load(address), select(edge.present, pi, zero(pi)), link[LinkTask::Damping]));
  });
}

void emit_offer(Words route, Value child) {
  const Point at = ThreadLayout{{route[RouteTask::Children]}}.from_raster(child);
  const Variable sum(zero(child));
  for_each_record<Target>(route[RouteTask::Targets], route[RouteTask::TargetCount], [&](Words target, Value) {
    add_offer(sum, target, port_bytes({{target[Target::Layout]}}, at), always(child));
  });
  store(number_address(route[RouteTask::Offers], child), sum.get());
}

/// Summed in parts, so that a float keeps its precision over a whole image.
Value true_sum(const Messages& messages) {
  constexpr sg::Word part_length = 256;
  const Value count = messages.link[LinkTask::EdgeCount];
  const SplitSum sum(zero(count));
  count.builder->loop((count + (part_length - 1)) / count.like(part_length), [&](Value part) {
    const SplitSum terms(zero(count));
    count.builder->loop(min(count - part * part_length, count.like(part_length)), [&](Value i) {
      const Value edge = part * part_length + i;
      terms.add(messages.edge(edge).number(WideEdge::Weight) * load(messages.lambda(edge)));
    });
    sum.rest.set(sum.rest.get() + terms.rest.get());
    sum.add(terms.largest.get());
  });
  const Value spare = sum.rest.get() + messages.link.number(LinkTask::Absent);
  store(messages.entry.at(Entry::Largest), sum.largest.get());
  store(messages.entry.at(Entry::Spare), spare);
  store(messages.entry.at(Entry::Total), spare + sum.largest.get());
  return spare + sum.largest.get();
}

Value faint_sum(Words link, const Point& parent) {
  const Variable sum(link.number(LinkTask::Absent));
  for_each_record<RouteTask>(link[LinkTask::Routes], link[LinkTask::RouteCount], [&](Words route, Value) {
    const ThreadLayout children{{route[RouteTask::Children]}};
    const Point anchor = anchor_of(route, parent);
    const Value outside = route.number(RouteTask::Outside);
    const Value width = children.size(0);
    for_each_record<Run>(route[RouteTask::Runs], route[RouteTask::RunCount], [&](Words run, Value) {
      const Point first = shifted(anchor, {run.at(Run::Offset)});
      const Value row_inside = children.contains({width.like(0), first[1], first[2]});
      const Value offers = number_address(route[RouteTask::Offers], children.raster(first));
      const Value taps = route[RouteTask::Taps] + run[Run::FirstTap] * word_size;
      const Variable row(zero(width));
      width.builder->loop(run[Run::Length], [&](Value i) {
        const Value inside = row_inside & (width.like(-1) < first[0] + i) & (first[0] + i < width);
        const Value offer = load(number_address(offers, i), inside, outside);
        row.set(multiply_add(broadcast(taps + i * word_size), offer, row.get()));
      });
      sum.set(sum.get() + row.get());
    });
  });
  return sum.get();
}

void emit_sum(Words link, Value parent) {
  const ThreadLayout layout{{link[LinkTask::Parents]}};
  const Point at = layout.from_raster(parent);
  const Value port = link[LinkTask::Sum] + port_bytes(layout, at);
  const Messages messages{link, {word_at(link[LinkTask::Active], parent)}};
  const Value active = is_set(messages.entry.address);
  when(active, [&] { when(messages.due(), [&] { store(port, true_sum(messages)); }); });
  when((!active) & (link[LinkTask::Least] < parent.like(Entry::Fresh)), [&] { store(port, faint_sum(link, at)); });
}

void emit_choose(Words link, Value parent) {
  const ThreadLayout layout{{link[LinkTask::Parents]}};
  const Value bytes = port_bytes(layout, layout.from_raster(parent));
  const Value odds = load(link[LinkTask::Odds] + bytes);
  const Value sum = load(link[LinkTask::Sum] + bytes);
  const Value was_active = is_set(word_at(link[LinkTask::Active], parent));
  const Value threshold = select(was_active, link.number(LinkTask::TurnOff), link.number(LinkTask::TurnOn));
  const Value strong = threshold < parent_strength(odds, sum, link.number(LinkTask::Heaviest));

  // Which entry a parent gets depends on timing, but no result depends on that.
  const Variable owned(word_at(link[LinkTask::Owned], parent));
  when(strong & !is_set(owned.get()), [&] {
    const Value slot = claim(link[LinkTask::Claimed]);
    const Value room = slot < link[LinkTask::Capacity];
    owned.set(select(room, link[LinkTask::Entries] + slot * link[LinkTask::EntryBytes], slot.like(0)));
    store(link[LinkTask::Owned] + parent * word_size, owned.get());
    store(link[Task::Flags] + Flag::EntriesFull * real_size, slot.builder->constant(Type::Real, 1), !room);
  });
  const Words entry{owned.get()};
  const Value active = strong & is_set(entry.address);
  when(is_set(entry.address), [&] {
    const Value status = select(was_active, parent.like(Entry::Active), parent.like(Entry::Fresh));
    store(entry.at(Entry::Parent), parent);
    store(entry.at(Entry::Status), select(active, status, parent.like(Entry::Idle)));
    store(entry.at(Entry::Odds), odds);
  });
  store(link[LinkTask::Active] + parent * word_size, select(active, entry.address, parent.like(0)));
  const Value pi = select(active, zero(odds), share(whole(odds), sum));
  store(number_address(link[LinkTask::Sent], parent), pi);
  // Where π and π λ are small, an edge's term log((1 + π) / (1 + π λ)) is their difference.
  store(link[LinkTask::Terms] + parent * real_size, to_real(pi) - to_real(pi * sum));
}

void emit_settle(Words link, Value parent) {
  const Messages messages{link, {word_at(link[LinkTask::Active], parent)}};
  const Variable total(convert(load(link[LinkTask::Terms] + parent * real_size, Type::Real), Type::Double));
  when(is_set(messages.entry.address), [&] {
    const Variable product(parent.builder->constant(Type::Product, 1));
    parent.builder->loop(link[LinkTask::EdgeCount], [&](Value edge) {
      const Value pi = load(messages.pi(edge));
      product.set(with_edge(product.get(), pi, load(messages.lambda(edge))));
    });
    total.set(log(product.get()));
  });
  store(link[LinkTask::Totals] + parent * word_size, total.get());
}

void emit_tally(Words task, Value thread) {
  const Words link{task[TallyTask::Link]};
  const Value parts = task[TallyTask::Parts];
  const Value index = thread / parts;
  const Value first = thread - index * parts;
  const Variable total(thread.builder->constant(Type::Double, 0));
  thread.builder->loop((link[Task::Threads] - first + -1) / parts + 1, [&](Value turn) {
    const Value parent = first + turn * parts;
    const Messages messages{link, {word_at(link[LinkTask::Active], parent)}};
    const Words edge = messages.edge(index);
    const Reach child = reach(link, edge, parent);
    const Value active = is_set(messages.entry.address);
    const Variable used(load(number_address(link[LinkTask::Sent], parent)));
    const Variable lambda(used.get().like(1));
    when(active, [&] {
      used.set(share(whole(load(messages.entry.at(Entry::Odds))), load(messages.entry.at(Entry::Total))));
      lambda.set(load(messages.lambda(index)));
    });
    when(child.inside & !active,
         [&] { lambda.set(load_child({edge[WideEdge::Target]}, child.bytes, always(active)).to_faint_parent()); });
    const Value count = select(child.itself, zero(active), used.get() * edge.number(WideEdge::Weight) * lambda.get());
    total.set(total.get() + convert(to_real(count), Type::Double));
  });
  store(task[TallyTask::Out] + thread * word_size, total.get());
}

struct Sender {
  Value input;
  Value parent;
  Value faint_pi;  ///< Zero for a parent with true edges.
  Value active;
  Value pi_address;
};

/// Visits every edge into a child.
void for_each_sender(Words task, const Point& child, const std::function<void(const Sender&)>& visit) {
  for_each_record<Input>(task[GatherTask::Inputs], task[GatherTask::InputCount], [&](Words input, Value number) {
    const Words link{input[Input::Link]};
    const Words route{input[Input::Route]};
    const ThreadLayout parents{{route[RouteTask::Parents]}};
    const ThreadLayout children{{route[RouteTask::Children]}};
    const Value weight = input.number(Input::Weight);
    const Value sent = link[LinkTask::Sent];
    const Value actives = link[LinkTask::Active];
    const Value anchors = route[RouteTask::Anchors];
    const Value taps = route[RouteTask::Taps];
    // The parents whose anchors lie from `last - length` (without) up to `last`.
    const auto along = [&](int axis, Value last, Value length, const std::function<void(Value)>& body) {
      const auto first_after = [&](Value anchor) {
        return word_at(route[RouteTask::Firsts + axis], min(max(anchor + 1, anchor.like(0)), children.size(axis)));
      };
      const Value first = first_after(last - length);
      last.builder->loop(first_after(last) - first, [&](Value i) { body(first + i); });
    };
    for_each_record<Run>(route[RouteTask::Runs], route[RouteTask::RunCount], [&](Words run, Value) {
      const auto last = [&](int axis) { return child[axis] - run[Run::Offset + axis]; };
      const Value last_x = last(0);
      const Value first_tap = run[Run::FirstTap] + last_x;
      along(2, last(2), number.like(1), [&](Value z) {
        along(1, last(1), number.like(1), [&](Value y) {
          const Value row = parents.raster({y.like(0), y, z});
          along(0, last_x, run[Run::Length], [&](Value x) {
            const Value tap = first_tap - word_at(anchors, x);
            const Messages messages{link, {word_at(actives, row + x)}};
            const Value pi = weight * broadcast(taps + tap * word_size) * load(number_address(sent, row + x));
            visit({number, row + x, pi, is_set(messages.entry.address), messages.pi(input[Input::FirstEdge] + tap)});
          });
        });
      });
    });
  });
}

void emit_gather(Words task, Value child) {
  const ThreadLayout layout{{task[GatherTask::Children]}};
  const Point at = layout.from_raster(child);
  const Variable faint(zero(child));
  const Variable largest(zero(child));
  const Variable rest(zero(child));
  for_each_sender(task, at, [&](const Sender& sender) {
    faint.set(faint.get() + sender.faint_pi);
    when(sender.active, [&] {
      const Value pi = load(sender.pi_address);
      rest.set(rest_with(rest.get(), largest.get(), pi));
      largest.set(max(largest.get(), pi));
    });
  });
  const Value bytes = port_bytes(layout, at);
  store(task[GatherTask::Largest] + bytes, largest.get());
  store(task[GatherTask::Rest] + bytes, either(compound(faint.get()), rest.get()));
}

void emit_claim(Words task, Value child) {
  const Variable strongest(zero(child));
  const Variable best(child.like(0));
  for_each_sender(task, ThreadLayout{{task[GatherTask::Children]}}.from_raster(child), [&](const Sender& sender) {
    const Value pi = load(sender.pi_address, sender.active, sender.faint_pi);
    best.set(select(strongest.get() < pi, sender.parent * task[GatherTask::InputCount] + sender.input + 1, best.get()));
    strongest.set(max(strongest.get(), pi));
  });
  store(task[GatherTask::Claims] + child * word_size, best.get());
}

}  // namespace

void emit_link_helper(Words task, Helper helper) {
  if (helper == Helper::TrueUp) return emit_true_up(task);
  if (helper == Helper::TrueDown) return emit_true_down(task);
  const Value thread = thread_of(task);
  when(thread < task[Task::Threads], [&] {
    if (helper == Helper::Offer) emit_offer(task, thread);
    if (helper == Helper::Sum) emit_sum(task, thread);
    if (helper == Helper::Choose) emit_choose(task, thread);
    if (helper == Helper::Settle) emit_settle(task, thread);
    if (helper == Helper::Tally) emit_tally(task, thread);
    if (helper == Helper::Gather) emit_gather(task, thread);
    if (helper == Helper::Claim) emit_claim(task, thread);
  });
}

}  // namespace sgc::lower
