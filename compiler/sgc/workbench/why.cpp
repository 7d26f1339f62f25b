#include "compiler/sgc/workbench/why.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "compiler/sgc/workbench/bricks.h"

namespace sgc {
namespace {

constexpr std::size_t most_listed = 4;
constexpr int most_retractions = 8;  ///< Each costs a run.
constexpr double least_nats = 0.005;
constexpr double least_chance_off = 1e-6;  ///< A float32 marginal near 1 says no more.

double chance_off(double probability) { return std::max(1 - probability, least_chance_off); }
bool is_saturated(double probability) { return 1 - probability <= least_chance_off; }
double log_odds(double probability) { return std::log(probability / chance_off(probability)); }
double probability_of(const sg::Session& session, const sg::Brick& brick) {
  return session.marginal(brick.plane)[brick.index];
}

/// The bricks on one side of the subject, and what has been found about them.
struct Side {
  std::vector<sg::Brick> bricks;
  std::vector<Support> supports;
  std::vector<double> now, with_subject;  ///< Their probabilities.

  [[nodiscard]] std::vector<double> probabilities(const sg::Session& session) const {
    std::vector<double> found;
    found.reserve(bricks.size());
    for (const sg::Brick& brick : bricks) found.push_back(probability_of(session, brick));
    return found;
  }
};

class Inquiry {
 public:
  Inquiry(const sg::Region& region, const sg::Session& posterior, std::span<const sg::Given> givens,
          const sg::Evidence& evidence, const Trial& trial)
      : model_(posterior.model()), extent_(posterior.extent()), evidence_(evidence), trial_(trial) {
    subject_.probability = -1;
    for (const sg::Block& block : blocks(region)) {
      const std::span<const float> marginal = posterior.marginal(block.plane);
      block.for_each([&](std::int64_t index) {
        if (marginal[index] > subject_.probability) subject_ = {{block.plane, index}, "", marginal[index]};
      });
    }
    sides_[0].bricks = parents_of(model_, extent_, subject_.brick);
    sides_[1].bricks = children_of(model_, extent_, subject_.brick);
    for (Side& side : sides_) side.now = side.probabilities(posterior);
    for (const sg::Given& given : givens) {
      const std::vector<sg::Block> bricks = blocks(given.region);
      const bool decides =
          lies_in(subject_.brick, bricks) && (!given.on || (bricks.size() == 1 && bricks[0].count() == 1));
      subject_.given |= decides;
      if (!decides) givens_.push_back(given);
    }
  }

  Explanation run() {
    weigh_givens();
    weigh_free_neighbours();
    describe(subject_);
    const double root = model_.planes[subject_.brick.plane].root;
    return {subject_, std::log(root / (1 - root)), strongest(sides_[0]), strongest(sides_[1])};
  }

 private:
  [[nodiscard]] std::vector<sg::Block> blocks(const sg::Region& region) const {
    return sg::blocks_of(model_, extent_, region);
  }

  void weigh_givens() {
    std::optional<double> with_all;
    if (!subject_.given) with_all = subject_.probability;
    int runs = 0;
    for (std::size_t i = 0; i < givens_.size(); i++) {
      if (!givens_[i].on) continue;
      const std::vector<sg::Block> region = blocks(givens_[i].region);
      const auto in_region = [&](const sg::Brick& brick) { return lies_in(brick, region); };
      for (Side& side : sides_) {
        const auto neighbour = std::ranges::find_if(side.bricks, in_region);
        if (neighbour == side.bricks.end() || runs++ >= most_retractions) continue;
        given_bricks_.insert(given_bricks_.end(), region.begin(), region.end());
        if (!with_all) with_all = probability_of(trial_(givens_), subject_.brick);
        std::vector<sg::Given> others = givens_;
        others.erase(others.begin() + static_cast<std::ptrdiff_t>(i));
        const double without = probability_of(trial_(std::move(others)), subject_.brick);
        side.supports.push_back({*neighbour, givens_[i].region.text, 1, 0, log_odds(*with_all) - log_odds(without),
                                 is_saturated(*with_all), true});
      }
    }
  }

  const sg::Session& with_subject(bool on) {
    std::vector<sg::Given> givens = givens_;
    givens.push_back({region_of(model_, extent_, subject_.brick), on});
    return trial_(std::move(givens));
  }

  /// By Bayes' rule, odds(subject | n off) = odds(subject) P(n off | subject on) / P(n off | subject off). So two runs
  /// tell what forcing off any one neighbour would do.
  void weigh_free_neighbours() try {
    const sg::Session& on = with_subject(true);
    for (Side& side : sides_) side.with_subject = side.probabilities(on);
    const sg::Session& off = with_subject(false);
    for (Side& side : sides_) {
      for (std::size_t i = 0; i < side.bricks.size(); i++) {
        const double nats =
            std::log(chance_off(probability_of(off, side.bricks[i])) / chance_off(side.with_subject[i]));
        if (nats >= least_nats && !lies_in(side.bricks[i], given_bricks_))
          side.supports.push_back({side.bricks[i], "", side.now[i], 0, nats, is_saturated(side.with_subject[i])});
      }
    }
  } catch (const sg::ImpossibleEvidence&) {
    return;  // What is forced leaves the subject no choice, so no free neighbour matters.
  }

  void describe(Support& support) const {
    if (!support.name.empty()) return;
    const auto& [plane, index] = support.brick;
    const auto add = [&](float nats) { support.evidence += std::isnan(nats) ? 0 : nats; };
    support.name = brick_name(model_, extent_, support.brick);
    if (const std::span<const float> own = evidence_.planes()[plane]; !own.empty()) add(own[index]);
    const auto& positions = evidence_.positions(model_.planes[plane].symbol);
    if (positions.values.empty()) return;
    const sg::Grid grid = sg::grid_of(model_.planes[plane], extent_);
    const sg::Grid coarse = sg::grid_of({.axes = grid.axes, .step = positions.step}, extent_);
    add(positions.values[coarse.index(sg::anchor(grid, grid.position(index), coarse))]);
  }

  [[nodiscard]] std::vector<Support> strongest(const Side& side) const {
    std::vector<Support> supports = side.supports;
    std::erase_if(supports, [](const Support& support) { return std::isnan(support.nats); });
    std::ranges::sort(supports, std::greater(), [](const Support& each) { return std::pair(each.nats, each.brick); });
    supports.resize(std::min(supports.size(), most_listed));
    for (Support& support : supports) describe(support);
    return supports;
  }

  const sg::Model& model_;
  sg::Extent extent_;
  const sg::Evidence& evidence_;
  const Trial& trial_;
  Support subject_;
  std::array<Side, 2> sides_;      ///< Parents and children.
  std::vector<sg::Given> givens_;  ///< Without those that decide the subject.
  std::vector<sg::Block> given_bricks_;
};

}  // namespace

Explanation explain(const sg::Region& region, const sg::Session& posterior, std::span<const sg::Given> givens,
                    const sg::Evidence& evidence, const Trial& trial) {
  return Inquiry(region, posterior, givens, evidence, trial).run();
}

std::string nats_text(double nats, bool at_least) {
  if (at_least && std::isfinite(nats)) return fmt::format("> {:.1f}", std::floor(nats * 10) / 10);
  return nats == 0 ? "0" : fmt::format("{:+.2f}", nats);
}

}  // namespace sgc
