#include "compiler/lower/wide_equations.h"

#include "runtime/inference/link_records.h"

namespace sgc::lower {

using ir::Type;
using ir::Variable;
using ir::Words;
using sg::link::Target;

constexpr sg::Word word_bytes = sizeof(sg::Word);

Child load_child(Words target, Value bytes, Value mask) {
  const auto read = [&](Value port, Value offset) { return load(port + offset, mask, mask.builder->number(0)); };
  const Value below_offset = bytes & target[Target::BelowMask];
  const Value below = read(target[Target::Below], below_offset);
  const Value above_offset = bytes & target[Target::AboveMask];
  const Value narrow = read(target[Target::Above], above_offset);
  const Variable spare(either(narrow, read(target[Target::Rest], bytes)));
  mask.builder->loop(target[Target::OtherCount], [&](Value i) {
    const Value other = read(load(target[Target::Others] + i * word_bytes, Type::Index), bytes);
    spare.set(either(spare.get(), other));
  });
  const Value largest = read(target[Target::Largest], bytes);
  return {below, largest, spare.get(), either(spare.get(), largest)};
}

void add_offer(const Variable& sum, Words target, Value bytes, Value mask) {
  const Value lambda = load_child(target, bytes, mask).to_faint_parent();
  sum.set(multiply_add(target.number(Target::Weight), lambda, sum.get()));
}

}  // namespace sgc::lower
