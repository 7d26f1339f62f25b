#include "runtime/inference/route.h"

#include <cstring>

#include "runtime/inference/link_records.h"

namespace sg::bp {
namespace {

template <class T>
T* as(std::byte* address) {
  return reinterpret_cast<T*>(address);
}

std::byte* bytes_of(auto& object) { return reinterpret_cast<std::byte*>(&object); }

/// to[i] += value
void add_to_all(Numbers numbers, std::byte* to, Word count, Word encoded) {
  with_type(numbers, [&]<class T>(T value) {
    std::memcpy(bytes_of(value), &encoded, sizeof(T));
    for (T& number : std::span(as<T>(to), count)) number = number + value;
  });
}

}  // namespace

StencilForms::StencilForms(const Stencil& stencil, Numbers numbers)
    : up(stencil, false, numbers), down(stencil, true, numbers) {
  for (std::size_t tap = 0; tap < stencil.taps.size(); tap++) {
    const auto& [offset, probability] = stencil.taps[tap];
    const bool continues = !chunks.empty() && chunks.back().offset[1] == offset[1] &&
                           chunks.back().offset[2] == offset[2] && offset[0] - chunks.back().offset[0] < lanes;
    Chunk& chunk = continues ? chunks.back() : chunks.emplace_back(offset, 0, tap);
    const int lane = offset[0] - chunk.offset[0];
    chunk.mask |= Word{1} << lane;
    chunk.probabilities[lane] = probability;
    fill(numbers, bytes_of(chunk.encoded) + lane * number_bytes(numbers), 1, encode(numbers, probability));
    heaviest = std::max(heaviest, probability);
  }
  if (stencil.anywhere) heaviest = 1;
}

Route::Route(const Workspace& workspace, int stage, const Schedule::Link& link, const Patch& patch,
             StencilCache& stencils)
    : workspace_(workspace),
      patch_(patch),
      forms_(stencils.try_emplace(patch.stencil.get(), *patch.stencil, workspace.numbers).first->second),
      keep_(link.slot->keep),
      parent_(workspace.grid(link.parent)),
      child_(workspace.grid(patch.targets[0].plane)),
      targets_(patch.targets.size() * link::Target::Fields),
      other_inflows_(patch.targets.size()),
      roots_(patch.targets.size()) {
  for (int axis = 0; axis < 3; axis++)
    for (int at = 0; at < parent_.size[axis]; at++) {
      anchors_[axis].push_back(child_.nearest(axis, at * parent_.step));
      if (axis == 0 && anchors_[0].back() != at) aligned_ = false;
    }
  for (std::size_t target = 0; target < patch.targets.size(); target++) describe_target(stage, target);
}

void Route::describe_target(int stage, std::size_t target) {
  using link::Target;
  const int plane = patch_.targets[target].plane;
  const Schedule::Node& node = workspace_.schedule->nodes[plane];
  const PlaneArrays& arrays = workspace_.planes[plane];
  Word* record = &targets_[target * Target::Fields];
  record[Target::Weight] = workspace_.number(weight(target));
  if (node.has_outflow()) {
    record[Target::Below] = address_of(arrays.below.raster);
    record[Target::Above] = address_of(arrays.above.raster);
    record[Target::BelowMask] = record[Target::AboveMask] = -1;
  } else {
    fill(workspace_.numbers, bytes_of(roots_[target]), lanes,
         root_odds(workspace_.model->planes[plane], workspace_.numbers));
    record[Target::Below] = address_of(arrays.observed ? arrays.likelihood : workspace_.ones);
    record[Target::BelowMask] = arrays.observed ? -1 : 0;
    record[Target::Above] = address_of(&roots_[target]);
  }
  std::vector<Word>& others = other_inflows_[target];
  for (std::size_t i = 0; i < node.stages_in.size(); i++) {
    const auto& [largest, rest] = arrays.inflows[i];
    if (node.stages_in[i] != stage) {
      others.insert(others.end(), {address_of(largest.raster), address_of(rest.raster)});
      continue;
    }
    record[Target::Largest] = address_of(largest.raster);
    record[Target::Rest] = address_of(rest.raster);
    rests_.push_back(rest.raster);
  }
  record[Target::OtherCount] = std::ssize(others);
  record[Target::Others] = address_of(others.data());
}

double Route::weight(std::size_t target) const {
  return keep_ * patch_.targets[target].probability / (anywhere() ? static_cast<double>(child_.count()) : 1);
}

Word Route::target_record(std::size_t target) const { return address_of(&targets_[target * link::Target::Fields]); }

Offset Route::anchor_of(const Offset& parent) const {
  return {anchors_[0][parent[0]], anchors_[1][parent[1]], anchors_[2][parent[2]]};
}

Box Route::parents_of(const Box& anchors) const {
  Box parents;
  for (int axis = 0; axis < 3; axis++) {
    const auto first_at = [&](int anchor) {
      return static_cast<int>(std::ranges::lower_bound(anchors_[axis], anchor) - anchors_[axis].begin());
    };
    parents.low[axis] = first_at(anchors.low[axis]);
    parents.high[axis] = first_at(anchors.high[axis]);
  }
  return parents;
}

Box Route::anchors_of(const Box& parents) const {
  constexpr Offset one{1, 1, 1};
  return {anchor_of(parents.low), anchor_of(parents.high - one) + one};
}

Canvas Route::offer(const Box& children, Targets targets) const {
  double outside = 0;  // A child outside the image sends λ = 1.
  for (Word i = 0; i < targets.count; i++) outside += weight(targets.first + i);
  const Canvas canvas(workspace_, children, workspace_.number(outside));
  const Box inside = children.within(child_);
  for (Offset at = inside.low; at[2] < inside.high[2] && !inside.empty(); at[2]++)
    workspace_.run(LinkPass::Offer, std::array<Word, link::OfferTask::Fields>{
                                        target_record(targets.first), targets.count, child_.index(at), child_.size[0],
                                        address_of(canvas.at(at)), canvas.pitch(), inside.size()[1], inside.size()[0]});
  return canvas;
}

void Route::add_at_anchors(const Box& parents, const std::byte* odds, const Canvas& canvas, const Offset& shift) const {
  const int width = parents.size()[0];
  const Word one = workspace_.number(1);
  parents.for_each_row([&](const Offset& row) {
    const std::byte* from = odds + workspace_.bytes(parent_.index(row));
    std::byte* to = canvas.at(anchor_of(row) + shift);
    if (aligned_) return add_scaled(workspace_.numbers, to, from, width, one);
    const int* columns = &anchors_[0][row[0]];
    with_type(workspace_.numbers, [&]<class T>(T) {
      for (int x = 0; x < width; x++) {
        T& sum = as<T>(to)[columns[x] - columns[0]];
        sum = sum + reinterpret_cast<const T*>(from)[x];
      }
    });
  });
}

/// Summed in runs, so that a float keeps its precision over a large image.
Word Route::pull_anywhere(Targets targets) const {
  constexpr Word run = 1024;
  Word encoded = 0;
  with_type(workspace_.numbers, [&]<class T>(T total) {
    std::array<T, run> values{};
    for (Word first = 0; first < child_.count(); first += run * run) {
      std::array<T, run> sums{};
      for (Word at = first; at < std::min(first + run * run, child_.count()); at += run) {
        const Word count = std::min(run, child_.count() - at);
        workspace_.run(LinkPass::Offer,
                       std::array<Word, link::OfferTask::Fields>{target_record(targets.first), targets.count, at, 0,
                                                                 address_of(&values), 0, 1, count});
        add_scaled(workspace_.numbers, bytes_of(sums), bytes_of(values), count, workspace_.number(1));
      }
      for (const T sum : sums) total = total + sum;
    }
    std::memcpy(&encoded, &total, sizeof(T));
  });
  return encoded;
}

void Route::pull(const Box& parents, std::byte* sums) const {
  if (anywhere()) {
    add_to_all(workspace_.numbers, sums + workspace_.bytes(parent_.index(parents.low)), parents.count(),
               pull_anywhere({0, std::ssize(patch_.targets)}));
    return;
  }
  Canvas canvas = offer(forms_.up.support(anchors_of(parents)), {0, std::ssize(patch_.targets)});
  forms_.up.apply(canvas);

  const int width = parents.size()[0];
  const Word one = workspace_.number(1);
  parents.for_each_row([&](const Offset& row) {
    std::byte* to = sums + workspace_.bytes(parent_.index(row));
    std::byte* from = canvas.at(anchor_of(row));
    if (aligned_) return add_scaled(workspace_.numbers, to, from, width, one);
    const int* anchors = &anchors_[0][row[0]];
    with_type(workspace_.numbers, [&]<class T>(T) {
      for (int x = 0; x < width; x++) as<T>(to)[x] = as<T>(to)[x] + as<T>(from)[anchors[x] - anchors[0]];
    });
  });
}

void Route::push(const Box& children, const std::byte* odds, double total) const {
  if (anywhere()) {
    for (std::size_t target = 0; target < rests_.size(); target++)
      add_to_all(workspace_.numbers, rests_[target] + workspace_.bytes(child_.index(children.low)), children.count(),
                 workspace_.number(total * weight(target)));
    return;
  }
  const Box anchors = forms_.down.support(children);
  const Box parents = parents_of(anchors);
  if (parents.empty()) return;
  Canvas canvas(workspace_, anchors, 0);
  add_at_anchors(parents, odds, canvas, {});
  forms_.down.apply(canvas);
  for (std::size_t target = 0; target < rests_.size(); target++)
    children.for_each_row([&](const Offset& row) {
      add_scaled(workspace_.numbers, rests_[target] + workspace_.bytes(child_.index(row)), canvas.at(row),
                 children.size()[0], targets_[target * link::Target::Fields + link::Target::Weight]);
    });
}

void Route::count(const Box& parents, const std::byte* odds, double total, Counts::Patch& counts) const {
  const std::vector<Stencil::Tap>& taps = patch_.stencil->taps;
  for (std::size_t target = 0; target < patch_.targets.size(); target++) {
    if (anywhere()) counts.targets[target] += total * value_of(workspace_.numbers, pull_anywhere({target, 1}));
    if (taps.empty()) continue;
    // Measured from the first tap's child, which unlike the anchor is sure to lie on the canvas.
    const Offset origin = taps[0].offset;
    const Box anchors = anchors_of(parents);
    const Canvas lambdas = offer(forms_.up.support(anchors), {target, 1});
    add_at_anchors(parents, odds, lambdas.twin(), origin);
    const std::vector<double> sums = lambdas.correlate({anchors.low + origin, anchors.high + origin}, taps);
    for (std::size_t tap = 0; tap < taps.size(); tap++) {
      counts.taps[tap] += sums[tap] * taps[tap].probability;
      counts.targets[target] += sums[tap] * taps[tap].probability;
    }
  }
}

}  // namespace sg::bp
