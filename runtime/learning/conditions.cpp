#include "runtime/learning/conditions.h"

#include <fmt/core.h>

#include <cmath>
#include <ranges>
#include <utility>

#include "runtime/data_models/pixel_model.h"
#include "runtime/grammar/links.h"
#include "runtime/scenes/outside_messages.h"
#include "runtime/scenes/position_map.h"

namespace sg::em {
namespace {

constexpr float forced = std::numeric_limits<float>::infinity();

auto planes_in(const SymbolPlanes& symbol) { return std::views::iota(symbol.first, symbol.first + symbol.count); }

std::vector<Block> blocks_at(const Model& model, const Extent& extent, const Pinned& pinned) {
  std::vector<Block> blocks;
  for (const int plane : pinned.planes) {
    Block& block = blocks.emplace_back(Block{plane, grid_of(model.planes[plane], extent)});
    for (int axis = 0; axis < block.grid.axes; axis++)
      block.low[axis] = block.high[axis] = block.grid.nearest(axis, pinned.label.position[axis]);
  }
  return blocks;
}

void force_on(std::vector<float>& log_ratios, const Block& block, const Symbol& symbol) {
  log_ratios.resize(block.grid.count(), NAN);
  float& log_ratio = log_ratios[block.grid.index(block.low)];
  if (log_ratio == -forced)
    throw ImpossibleEvidence(fmt::format("a labelled {} lies where a mask or the image rules it out", symbol.name));
  log_ratio = forced;
}

}  // namespace

Conditions::Conditions(const Model& model, const Observer& observer, const Example& example,
                       std::span<const Pinned> labels, const std::set<int>& closed, const ParallelFor& parallel_for)
    : planes_(model.planes.size()), positions_(model.symbols.size()) {
  const Extent extent = example.image.layout.extent();
  for (const auto& [symbol, mask] : example.masks) add_mask(model, symbol, example.image.layout, mask);
  add_image(model, observer, example.image, parallel_for);
  std::vector<std::vector<Block>> regions;
  for (const Pinned& label : labels) regions.push_back(blocks_at(model, extent, label));
  for (const int symbol : closed) close(model, symbol, extent, regions);
  for (std::vector<Block>& region : regions) add_label(model, extent, std::move(region));
}

void Conditions::add_mask(const Model& model, int symbol, const ImageLayout& layout, std::span<const float> mask) {
  Grid grid = position_grid(model, symbol, layout.extent());
  const std::span<const double> spacing = std::span(layout.spacing).first(grid.axes);
  // A sample that is on speaks of all the bricks in it together.
  if (!spacing.empty() && std::ranges::min(spacing) > grid.step)
    grid = grid_of({.axes = grid.axes, .step = std::ranges::min(spacing)}, layout.extent());
  std::vector<float> values(grid.count());
  gather_nearest(layout, mask, grid, values);
  for (float& value : values) value = (value - 0.5F) * forced;
  if (grid.size != layout.size) {
    // A thin line must not fall between the points of a coarser grid.
    const Grid samples{layout.size};
    for (std::int64_t i = 0; i < samples.count(); i++) {
      if (!(mask[i] > 0)) continue;
      Offset at = samples.position(i);
      for (int axis = 0; axis < grid.axes; axis++) at[axis] = grid.nearest(axis, at[axis] * spacing[axis]);
      values[grid.index(at)] = forced;
    }
  }
  const SymbolPlanes& planes = model.symbols[symbol];
  if (planes.count == 1 && model.planes[planes.first].step == grid.step)
    planes_[planes.first] = std::move(values);
  else
    positions_[symbol] = {grid.step, std::move(values)};
}

void Conditions::add_image(const Model& model, const Observer& observer, const Image& image,
                           const ParallelFor& parallel_for) {
  const auto unknown = [](float log_ratio) { return std::isnan(log_ratio); };
  FeatureCache features(image.view());
  parallel_for(planes_.size(), [&](std::size_t index) {
    const auto plane = static_cast<int>(index);
    std::vector<float>& known = planes_[plane];
    if (!observer.observes(plane) || (!known.empty() && std::ranges::none_of(known, unknown))) return;
    std::vector<float> scores(grid_of(model.planes[plane], image.layout.extent()).count());
    observer.score(features, plane, scores);
    for (std::size_t i = 0; i < known.size(); i++)
      if (!unknown(known[i])) scores[i] = known[i];
    known = std::move(scores);
  });
}

void Conditions::close(const Model& model, int symbol, const Extent& extent,
                       std::span<const std::vector<Block>> regions) {
  for (const int plane : planes_in(model.symbols[symbol])) {
    std::vector<float> log_ratios(grid_of(model.planes[plane], extent).count(), -forced);
    for (const Block& block : regions | std::views::join) {
      if (block.plane != plane) continue;
      const std::int64_t index = block.grid.index(block.low);
      log_ratios[index] = planes_[plane].empty() ? 0 : planes_[plane][index];
    }
    planes_[plane] = std::move(log_ratios);
  }
}

void Conditions::add_label(const Model& model, const Extent& extent, std::vector<Block> region) {
  const Block& first = region.at(0);
  const int symbol = model.planes[first.plane].symbol;
  const Symbol& declared = model.grammar->symbols[symbol];
  if (region.size() == 1) return force_on(planes_[first.plane], first, declared);
  // Where the label stands for every pose at one point, the engine can say "at least one" within a single run.
  Positions& positions = positions_[symbol];
  const bool one_point = std::ssize(region) == model.symbols[symbol].count &&
                         first.grid == position_grid(model, symbol, extent) &&
                         std::ranges::all_of(region, [&](const Block& block) { return block.grid == first.grid; });
  if (one_point && (positions.log_ratios.empty() || positions.step == first.grid.step)) {
    positions.step = first.grid.step;
    force_on(positions.log_ratios, first, declared);
  } else if (std::ranges::count(partial_, region) == 0) {
    partial_.push_back(std::move(region));
  }
}

Summary Conditions::run(Runner& runner, const InferOptions& options) const {
  for (int plane = 0; plane < std::ssize(planes_); plane++) runner.set_evidence(plane, planes_[plane]);
  for (int symbol = 0; symbol < std::ssize(positions_); symbol++)
    runner.set_position_evidence(symbol, positions_[symbol].log_ratios, positions_[symbol].step);
  return partial_.empty() ? runner.run({}, options) : run_with_partial_labels(runner, options);
}

Summary Conditions::run_with_partial_labels(Runner& runner, InferOptions options) const {
  const bool counts = std::exchange(options.counts, false);
  Summary total = runner.run({}, options);
  const std::vector<std::vector<float>> messages =
      hidden_child_messages(runner, {}, partial_, std::vector<float>(partial_.size()), options, total);
  std::vector<Bias> biases;
  for (std::size_t i = 0; i < partial_.size(); i++) biases.push_back({.blocks = partial_[i], .each = messages[i]});
  options.counts = counts;
  options.warm_start = true;
  const Summary last = runner.run(biases, options);
  add_run(total, last);
  total.converged = last.converged;
  // The messages are no part of the evidence. Each block is one brick.
  for (const Bias& bias : biases)
    for (std::size_t i = 0; const Block& block : bias.blocks)
      total.log_evidence -= bias.each[i++] * runner.engine().marginal(block.plane)[block.grid.index(block.low)];
  return total;
}

double Conditions::bytes() const {
  std::size_t values = 0;
  for (const std::vector<float>& plane : planes_) values += plane.size();
  for (const Positions& positions : positions_) values += positions.log_ratios.size();
  return static_cast<double>(values * sizeof(float));
}

}  // namespace sg::em
