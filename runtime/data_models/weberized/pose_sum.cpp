#include "runtime/data_models/weberized/pose_sum.h"

#include <algorithm>
#include <cmath>

#include "runtime/data_models/weberized/stencil_shape.h"
#include "runtime/grammar/links.h"

namespace sg::weberized {

struct PoseSum::Placed {
  Brick brick;
  windows::Point usual{};  ///< Where it would be if it and those above it had taken their middle taps.
};

/// Some bricks, and the choices that are still open.
struct PoseSum::Parse {
  struct Choice {
    Placed parent;
    const Slot* slot = nullptr;  ///< Null for the choice of a rule.
  };
  ParseRatio ratio;
  std::vector<Brick> bricks;
  std::vector<Choice> choices;
  std::size_t made = 0;
  double prior = 1;  ///< With that of the parses that it stands for.
  double log_ratio = 0;

  [[nodiscard]] bool is_open() const { return made < choices.size() && bricks.size() < most_bricks; }
};

/// A way to make a parse's next choice.
struct PoseSum::Option {
  std::size_t parse = 0;
  double prior = 0;
  double log_ratio = 0;
  std::optional<Placed> child;
  const Expansion* rule = nullptr;
  double weight = 0;  ///< In proportion to the prior times the ratio.
};

namespace {

/// Sets the weights, and returns the log of the sum of prior × ratio.
template <class Option>
double weigh(std::vector<Option>& options) {
  std::erase_if(options, [](const Option& option) { return !(option.prior > 0); });
  const double most = std::ranges::max(options, {}, &Option::log_ratio).log_ratio;
  double sum = 0;
  for (Option& option : options) sum += option.weight = option.prior * std::exp(option.log_ratio - most);
  return most + std::log(sum);
}

/// Fearnhead and Clifford's resampling. It keeps the total weight.
template <class Option>
void thin(std::vector<Option>& options, std::size_t most) {
  if (options.size() <= most) return;
  std::ranges::partial_sort(options, options.begin() + static_cast<std::ptrdiff_t>(most), std::greater{},
                            &Option::weight);
  double light = 0;
  for (std::size_t i = most - 1; i < options.size(); i++) light += options[i].weight;
  std::size_t heavy = most - 1;
  while (heavy > 0 && options[heavy - 1].weight * static_cast<double>(most - heavy) < light)
    light += options[--heavy].weight;
  const double share = light / static_cast<double>(most - heavy);
  std::size_t kept = heavy;
  double owed = share / 2;
  for (std::size_t i = heavy; i < options.size() && kept < most; i++) {
    owed -= options[i].weight;
    if (owed >= 0) continue;
    owed += share;
    options[i].prior *= share / options[i].weight;
    options[kept++] = options[i];
  }
  options.resize(kept);
}

}  // namespace

PoseSum::PoseSum(const Model& model, std::span<const Grid> grids, const Readings& readings, std::size_t beam)
    : model_(model), grids_(grids), readings_(readings), beam_(beam), recursions_(recursion_groups(*model.grammar)) {
  for (const SymbolPlanes& symbol : model.symbols) seen_.push_back(readings[symbol.first] != nullptr);
  for (bool grown = true; std::exchange(grown, false);)
    for (std::size_t symbol = 0; symbol < seen_.size(); symbol++)
      for (const Rule& rule : model.grammar->symbols[symbol].rules)
        for (const Child& child : rule.children)
          if (!seen_[symbol] && seen_[child.symbol] && recursions_[child.symbol] != recursions_[symbol] &&
              child.place.kind != Place::Kind::Anywhere)
            grown = seen_[symbol] = true;
}

void PoseSum::add_slots(Parse& parse, const Placed& parent, std::span<const Slot> slots) const {
  for (const Slot& slot : slots) {
    const int child = symbol_of(model_, slot);
    if (seen_[child] && recursions_[child] != recursions_[model_.planes[parent.brick.plane].symbol] &&
        !slot.patches[0].stencil->anywhere && parse.choices.size() < 4 * most_bricks)
      parse.choices.push_back({parent, &slot});
  }
}

void PoseSum::add_brick(Parse& parse, const Placed& placed) const {
  const Brick& brick = placed.brick;
  parse.bricks.push_back(brick);
  const Plane& plane = model_.planes[brick.plane];
  add_slots(parse, placed, plane.shared);
  if (std::ranges::any_of(plane.expansions, [](const Expansion& rule) { return !rule.slots.empty(); }))
    parse.choices.push_back({placed});
  Reading* reading = readings_[brick.plane].get();
  // The ratio with a parse's last part is known from trying it.
  if (reading == nullptr || (parse.made > 0 && !parse.is_open())) return;
  const Grid& grid = grids_[brick.plane];
  parse.ratio.add(*reading, reading->point_near(placed.usual), reading->point_of(grid, grid.position(brick.index)));
}

PoseSum::Parse PoseSum::begin(const Brick& root) const {
  const Grid& grid = grids_[root.plane];
  const Offset at = grid.position(root.index);
  Parse parse;
  add_brick(parse, {root, {at[0] * grid.step, at[1] * grid.step}});
  parse.log_ratio = parse.ratio.log_ratio();
  return parse;
}

void PoseSum::list_poses(const Parse& parse, std::size_t index, std::vector<Option>& options) const {
  const Parse::Choice& choice = parse.choices[parse.made];
  const Grid& parent_grid = grids_[choice.parent.brick.plane];
  const Offset parent = parent_grid.position(choice.parent.brick.index);
  double absent = choice.slot->absent;
  std::vector<Cell> points;
  std::vector<double> log_ratios;
  for_each_target(*choice.slot, [&](const Patch& patch, const Patch::Target& target) {
    const Grid& grid = grids_[target.plane];
    const Offset from = anchor(parent_grid, parent, grid);
    const Offset middle = middle_tap(*patch.stencil);
    windows::Point usual = choice.parent.usual;
    for (const int axis : {0, 1})
      usual[axis] += ((from[axis] + middle[axis]) * grid.step) - (parent[axis] * parent_grid.step);
    Reading* reading = readings_[target.plane].get();
    const std::size_t first = options.size();
    points.clear();
    for (const auto& [offset, probability] : patch.stencil->taps) {
      const Offset at{from[0] + offset[0], from[1] + offset[1], from[2] + offset[2]};
      const Brick child{target.plane, grid.index(at)};
      const double chance = choice.slot->keep * target.probability * probability;
      // A brick that two parents share is there once.
      if (!grid.contains(at) || std::ranges::count(parse.bricks, child) > 0) {
        absent += chance;
        continue;
      }
      options.push_back({index, parse.prior * chance, parse.log_ratio, Placed{child, usual}});
      if (reading != nullptr) points.push_back(reading->point_of(grid, at));
    }
    if (reading == nullptr) return;
    log_ratios.resize(points.size());
    parse.ratio.try_each(*reading, reading->point_near(usual), points, log_ratios);
    for (std::size_t i = 0; i < points.size(); i++) options[first + i].log_ratio = log_ratios[i];
  });
  options.push_back({index, parse.prior * absent, parse.log_ratio});
}

void PoseSum::list_options(const Parse& parse, std::size_t index, std::vector<Option>& options) const {
  if (!parse.is_open()) return options.push_back({index, parse.prior, parse.log_ratio});
  const Parse::Choice& choice = parse.choices[parse.made];
  if (choice.slot != nullptr) return list_poses(parse, index, options);
  for (const Expansion& rule : model_.planes[choice.parent.brick.plane].expansions)
    options.push_back({index, parse.prior * rule.probability, parse.log_ratio, std::nullopt, &rule});
}

bool PoseSum::is_last(const Parse& parse, const Option& option) const {
  const bool leaf = !option.child || model_.planes[option.child->brick.plane].expansions.empty();
  return parse.made + 1 >= parse.choices.size() && option.rule == nullptr && leaf;
}

double PoseSum::with_parts(const Brick& root) const {
  std::vector<Parse> parses{begin(root)};
  double sum = parses[0].log_ratio;
  double log_unit = 0;  // Of the priors, which many parts would otherwise take below the range of a double.
  std::vector<Option> options;
  while (std::ranges::any_of(parses, &Parse::is_open)) {
    options.clear();
    for (std::size_t i = 0; i < parses.size(); i++) list_options(parses[i], i, options);
    sum = log_unit + weigh(options);
    if (std::ranges::all_of(options, [&](const Option& option) { return is_last(parses[option.parse], option); }))
      break;
    thin(options, beam_);
    const double unit = std::ranges::max(options, {}, &Option::prior).prior;
    log_unit += std::log(unit);
    std::vector<Parse> next;
    next.reserve(options.size());
    for (const Option& option : options) {
      Parse& parse = next.emplace_back(parses[option.parse]);
      parse.prior = option.prior / unit;
      parse.log_ratio = option.log_ratio;
      if (!parse.is_open()) continue;
      const Placed parent = parse.choices[parse.made++].parent;
      if (option.rule != nullptr) add_slots(parse, parent, option.rule->slots);
      if (option.child) add_brick(parse, *option.child);
    }
    parses = std::move(next);
  }
  return sum;
}

double PoseSum::alone(const Brick& root) const { return begin(root).log_ratio; }

}  // namespace sg::weberized
