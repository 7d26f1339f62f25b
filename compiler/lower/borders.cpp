#include "compiler/lower/borders.h"

#include "runtime/inference/cell_records.h"

namespace sgc::lower {
namespace {

using namespace sg::cell;
using ir::Value;
using ir::Words;

constexpr sg::Word word_bytes = sizeof(sg::Word);
constexpr sg::Word end_bytes = End::Fields * word_bytes;

/// An End, unpacked.
struct Exchange {
  Exchange(Words task, Words end) : Exchange(task, end, end[End::SlotAndRoute]) {}
  Exchange(Words task, Words end, Value packed)
      : copy(task[Task::Cells] + end[End::At]),
        slot(packed / packed.like(End::routes_bytes)),
        route{task[Task::Routes] + (packed & packed.like(End::routes_bytes - 1))} {}

  [[nodiscard]] Value outgoing() const { return route[Route::Write] + slot; }
  [[nodiscard]] Value incoming() const {
    const Value present = from_bits(route[Route::Present]);
    const Value neutral = route.number(Route::Neutral);
    return load(route[Route::Read] + slot, present, neutral);
  }

  Value copy;
  Value slot;
  Words route;
};

void for_each_end(Words task, Value cell, int side, const std::function<void(Value)>& visit) {
  const Words span{task[Task::EndSpans] + cell * (EndSpan::Fields * word_bytes)};
  const Value first = span[side];
  cell.builder->loop((span[EndSpan::Fields + side] - first) / cell.like(end_bytes),
                     [&](Value i) { visit(first + i * end_bytes); });
}

}  // namespace

void receive_ends(Words task, Value cell) {
  for (const int side : {EndSpan::Early, EndSpan::Late})
    for_each_end(task, cell, side, [&](Value end) {
      const Exchange coming(task, {end + End::lookahead * end_bytes});
      prefetch(coming.outgoing());
      prefetch(coming.copy);
      const Exchange exchange(task, {end});
      store(exchange.copy, exchange.incoming());
    });
}

void send_ends(Words task, Value cell, bool forward) {
  for_each_end(task, cell, forward ? EndSpan::Early : EndSpan::Late, [&](Value end) {
    const Exchange exchange(task, {end});
    const Value fresh = load(exchange.copy);
    // The sweep back needs again what the forward sweep overwrote.
    if (forward)
      store(exchange.copy, exchange.incoming());
    else
      prefetch(Exchange(task, {end + -End::lookahead * end_bytes}).outgoing());
    store(exchange.outgoing(), fresh);
  });
}

}  // namespace sgc::lower
