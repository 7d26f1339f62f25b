#include "runtime/inference/section.h"

#include <bit>
#include <cstring>
#include <functional>
#include <limits>

#include "runtime/inference/cell_records.h"
#include "runtime/inference/link_records.h"

namespace sg::bp {
namespace {

using link::Entry;
using link::Piece;

Word lane_range(Word first, Word end) {
  const auto before = [](Word lane) { return (Word{1} << std::clamp<Word>(lane, 0, lanes)) - 1; };
  return before(end) & ~before(first);
}

template <class Visit>
void for_each_bit(Word bits, Visit&& visit) {
  for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(static_cast<std::uint64_t>(bits)));
}

Word lanes_inside(const Grid& grid, const Offset& first) {
  return grid.contains({0, first[1], first[2]}) ? lane_range(-first[0], grid.size[0] - first[0]) : 0;
}

Word first_count(const WideLink& link, std::size_t route, std::size_t target) {
  return link.first_counts[route] + static_cast<Word>(target) * link.routes[route].forms().count_vectors();
}

Word header_bytes(Word pieces) { return round_up((Entry::Fields + pieces * Piece::Fields) * Word{sizeof(Word)}, 64); }

}  // namespace

Section::Section(const Workspace& workspace, const WideLink& link, const Box& parents, Arena& entries)
    : workspace_(workspace),
      link_(link),
      parents_(parents),
      first_(workspace.grid(link.parent).index(parents.low)),
      arena_(entries),
      active_bits_(divide_up(parents.count(), lanes)) {}

void Section::reset() {
  std::ranges::fill(active_bits_, 0);
  update_actives();
  sent_ = used_ = 0;
}

void Section::run(LinkPass pass, const std::vector<Word>& entries, std::array<Word, 4> extras) const {
  const auto [damping, low, high, product] = extras;
  workspace_.run(pass, std::array<Word, link::EntriesTask::Fields>{address_of(entries.data()), std::ssize(entries),
                                                                   address_of(link_.ports.sum.raster), damping, low,
                                                                   high, product});
}

void Section::up() {
  if (std::ssize(actives_) < parents_.count()) {
    std::byte* sums = link_.ports.sum.raster;
    fill(workspace_.numbers, sums + workspace_.bytes(first_), parents_.count(), workspace_.number(link_.slot->absent));
    for (const Route& route : link_.routes) route.pull(parents_, sums);
  }
  run(LinkPass::TrueUp, entries_);
}

void Section::down(double threshold, Damping damping) {
  choose(workspace_.number(threshold), workspace_.number(damping.release(threshold)));
  run(LinkPass::TrueUp, fresh_);
  run(LinkPass::TrueDown, entries_, {damping.halvings});
}

void Section::choose(Word turn_on, Word turn_off) {
  std::byte* odds = link_.ports.odds.raster;
  std::array<float, std::size_t{2} * lanes> sums{};
  workspace_.run(LinkPass::Choose, std::array<Word, link::ChooseTask::Fields>{
                                       address_of(odds) + workspace_.bytes(first_),
                                       address_of(link_.ports.sum.raster) + workspace_.bytes(first_), parents_.count(),
                                       address_of(active_bits_.data()), workspace_.number(link_.heaviest), turn_on,
                                       turn_off, address_of(sums.data())});
  sent_ = sum_of_lanes(sums.data());
  used_ = sum_of_lanes(sums.data() + lanes);

  update_actives();
  with_type(workspace_.numbers, [&]<class T>(T zero) {
    for (const Active& active : actives_) {
      T& value = reinterpret_cast<T*>(odds)[active.parent];
      std::memcpy(&active.entry[Entry::Odds], &value, sizeof(T));
      value = zero;
    }
  });
}

void Section::update_actives() {
  std::swap(actives_, previous_);
  const auto stays = [&](const Active& active) {
    return (active_bits_[(active.parent - first_) / lanes] >> ((active.parent - first_) % lanes) & 1) != 0;
  };
  for (const Active& active : previous_)
    if (!stays(active)) unused_.push_back(active.entry);
  std::erase_if(previous_, std::not_fn(stays));

  actives_.clear();
  entries_.clear();
  fresh_.clear();
  lowest_key_ = std::numeric_limits<Word>::max();
  highest_key_ = -1;
  auto kept = previous_.begin();
  for (Word vector = 0; vector < std::ssize(active_bits_); vector++)
    for_each_bit(active_bits_[vector], [&](int lane) {
      const Word parent = first_ + vector * lanes + lane;
      const bool old = kept != previous_.end() && kept->parent == parent;
      const Active& active = actives_.emplace_back(old ? *kept++ : activate(parent));
      entries_.push_back(address_of(active.entry));
      if (!old) fresh_.push_back(entries_.back());
      lowest_key_ = std::min(lowest_key_, active.lowest_key);
      highest_key_ = std::max(highest_key_, active.highest_key);
    });
}

Section::Active Section::activate(Word parent) {
  const Word pair_bytes = 2 * vector_bytes(workspace_.numbers);
  const Word header = header_bytes(link_.most_pieces);
  if (unused_.empty())
    unused_.push_back(reinterpret_cast<Word*>(arena_.allocate(header + link_.most_pieces * pair_bytes)));
  Active active{unused_.back(), parent, std::numeric_limits<Word>::max(), -1};
  unused_.pop_back();

  std::byte* messages = reinterpret_cast<std::byte*>(active.entry) + header;
  active.entry[Entry::Parent] = parent;
  active.entry[Entry::PieceCount] = 0;
  active.entry[Entry::Messages] = address_of(messages);
  double absent = link_.slot->absent;
  for (std::size_t route = 0; route < link_.routes.size(); route++) add_pieces(active, route, absent);
  active.entry[Entry::Absent] = workspace_.number(absent);
  std::memset(messages, 0, active.entry[Entry::PieceCount] * pair_bytes);
  return active;
}

void Section::add_pieces(Active& active, std::size_t route, double& absent) const {
  const Route& way = link_.routes[route];
  const Grid& grid = way.child_grid();
  const Offset anchor = way.anchor_of(workspace_.grid(link_.parent).position(active.parent));
  for (std::size_t target = 0; target < way.patch().targets.size(); target++) {
    const double weight = way.weight(target);
    Word count = first_count(link_, route, target);
    const auto add = [&](Word child, Word mask, const void* weights) {
      if (mask == 0) return;
      const Word key = link_.first_keys[route] + child;
      std::ranges::copy(std::array<Word, Piece::Fields>{way.target_record(target), child, key, mask,
                                                        address_of(weights), count * vector_bytes(Numbers::Float)},
                        active.entry + Entry::Fields + active.entry[Entry::PieceCount]++ * Piece::Fields);
      active.lowest_key = std::min(active.lowest_key, key);
      active.highest_key = std::max(active.highest_key, key + lanes - 1);
    };
    if (way.anywhere()) {
      const Word itself = way.patch().targets[target].plane == link_.parent ? active.parent : -1;
      if (itself >= 0) absent += weight;
      for (Word child = 0; child < grid.count(); child += lanes)
        add(child, lane_range(0, grid.count() - child) & ~lane_range(itself - child, itself - child + 1),
            workspace_.ones);
    }
    for (const StencilForms::Chunk& chunk : way.forms().chunks) {
      const Offset at = anchor + chunk.offset;
      const Word inside = lanes_inside(grid, at);
      for_each_bit(chunk.mask & ~inside, [&](int lane) { absent += weight * chunk.probabilities[lane]; });
      add(grid.index(at), chunk.mask & inside, &chunk.encoded);
      count++;
    }
  }
}

void Section::scatter(Word low, Word high) const {
  if (highest_key_ < low || lowest_key_ >= high) return;
  thread_local std::vector<Word> near;
  near.clear();
  for (const Active& active : actives_)
    if (active.highest_key >= low && active.lowest_key < high) near.push_back(address_of(active.entry));
  run(LinkPass::Scatter, near, {0, low, high});
}

double Section::log_evidence() const {
  alignas(Word) std::array<std::byte, cell::Totals::bytes> product{};
  run(LinkPass::Settle, entries_, {0, 0, 0, address_of(&product)});
  // Where π and π λ are small, an edge's term log((1 + π) / (1 + π λ)) is their difference.
  return log_of_product(product.data()) + sent_ - used_;
}

std::vector<Counts::Patch> Section::count() {
  choose(encode_log(workspace_.numbers, std::numeric_limits<double>::infinity()), 0);
  std::vector<Counts::Patch> counts;
  for (const Route& route : link_.routes) {
    counts.push_back(
        {std::vector<double>(route.patch().targets.size()), std::vector<double>(route.patch().stencil->taps.size())});
    if (sent_ > 0) route.count(parents_, link_.ports.odds.raster, sent_, counts.back());
  }
  if (!actives_.empty()) count_true_edges(counts);
  return counts;
}

void Section::count_true_edges(std::vector<Counts::Patch>& counts) const {
  std::vector<std::array<float, lanes>> reals(link_.first_counts.back());
  run(LinkPass::TrueCount, entries_, {0, 0, 0, address_of(reals.data())});
  for (std::size_t index = 0; index < counts.size(); index++) {
    const Route& route = link_.routes[index];
    const std::vector<StencilForms::Chunk>& chunks = route.forms().chunks;
    std::vector<std::array<double, lanes>> outside(chunks.size());
    for (const Active& active : actives_) {
      const Offset anchor = route.anchor_of(workspace_.grid(link_.parent).position(active.parent));
      for (std::size_t chunk = 0; chunk < chunks.size(); chunk++)
        for_each_bit(chunks[chunk].mask & ~lanes_inside(route.child_grid(), anchor + chunks[chunk].offset),
                     [&](int lane) {
                       outside[chunk][lane] +=
                           value_of(workspace_.numbers, active.entry[Entry::Odds]) * chunks[chunk].probabilities[lane];
                     });
    }
    auto& [targets, taps] = counts[index];
    for (std::size_t target = 0; target < targets.size(); target++) {
      const auto* inside = &reals[first_count(link_, index, target)];
      if (route.anywhere()) targets[target] += sum_of_lanes(inside);
      for (std::size_t chunk = 0; chunk < chunks.size(); chunk++)
        for_each_bit(chunks[chunk].mask,
                     [&, tap = chunks[chunk].first_tap, &by_tap = taps, &sum = targets[target]](int lane) mutable {
                       const double count = inside[chunk][lane] + route.weight(target) * outside[chunk][lane];
                       by_tap[tap++] += count;
                       sum += count;
                     });
    }
  }
}

std::optional<double> Section::true_edge(Word parent, Word target_record, Word child) const {
  const auto active = std::ranges::lower_bound(actives_, parent, {}, &Active::parent);
  if (active == actives_.end() || active->parent != parent) return std::nullopt;
  const std::byte* messages = reinterpret_cast<std::byte*>(active->entry) + header_bytes(link_.most_pieces);
  for (Word index = 0; index < active->entry[Entry::PieceCount]; index++) {
    const Word* piece = active->entry + Entry::Fields + index * Piece::Fields;
    const Word lane = child - piece[Piece::Child];
    if (piece[Piece::Target] == target_record && (piece[Piece::Mask] & lane_range(lane, lane + 1)) != 0)
      return log_at(workspace_.numbers, messages + workspace_.bytes(2 * index * lanes + lane));
  }
  return -std::numeric_limits<double>::infinity();
}

std::vector<Word> Section::active_parents() const {
  std::vector<Word> parents(actives_.size());
  std::ranges::transform(actives_, parents.begin(), &Active::parent);
  return parents;
}

}  // namespace sg::bp
