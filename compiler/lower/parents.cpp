#include "compiler/lower/parents.h"

#include <ranges>

#include "compiler/lower/equations.h"

namespace sgc::lower {
namespace {

constexpr std::size_t crowd_chains = 4;

/// Drops the first chain's value, and gives the last chain a new one.
void shift_in(auto&& chains, Value last) {
  for (std::size_t i = 1; i < chains.size(); i++) chains[i - 1].set(chains[i].get());
  chains.back().set(last);
}

}  // namespace

Join join_for(Crowd crowd) { return crowd == Crowd::No ? either : either_saturating; }

Parents::Parents(Crowd crowd, Value first) : join_(join_for(crowd)), chains_{ir::Variable(first)} {
  while (crowd == Crowd::Yes && chains_.size() < crowd_chains) chains_.emplace_back(first.like(0));
}

Value Parents::add(Value pi) const {
  const Value earlier = chains_[0].get();
  shift_in(chains_, join_(earlier, pi));
  return earlier;
}

Value Parents::total() const {
  Value odds = chains_[0].get();
  for (const ir::Variable& chain : std::views::drop(chains_, 1)) odds = join_(odds, chain.get());
  return odds;
}

void Parents::turn_back() const {
  std::vector<Value> others(chains_.size(), chains_[0].get().like(0));
  for (std::size_t own = 0; own < chains_.size(); own++)
    for (std::size_t other = 0; other < chains_.size(); other++)
      if (other != own) others[own] = join_(others[own], chains_[other].get());
  for (std::size_t own = 0; own < chains_.size(); own++) chains_[own].set(others[own]);
}

Value Parents::leave_out(Value pi, Value earlier) const {
  const Value later = chains_.back().get();
  shift_in(std::views::reverse(chains_), join_(later, pi));
  return join_(earlier, later);
}

}  // namespace sgc::lower
