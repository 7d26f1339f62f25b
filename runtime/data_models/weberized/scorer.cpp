#include "runtime/data_models/weberized/scorer.h"

#include <algorithm>
#include <cmath>

#include "runtime/data_models/weberized/duplicates.h"
#include "runtime/data_models/weberized/plane_ratios.h"
#include "runtime/data_models/weberized/pose_sum.h"
#include "runtime/grammar/links.h"

namespace sg::weberized {
namespace {

constexpr std::size_t most_poses = 2;  ///< That get a joint ratio.
constexpr double softening = 0.3;  ///< Of log ratios that weigh a position, since overlapping windows overstate them.
constexpr float likely_share = 0.1F;  ///< Of the probability of an object's likeliest pose.
constexpr double near_cells = 2.5;

/// For each plane, the log of its root over the mean root of its symbol's bricks: what equation (2) of the report
/// weighs an object's own pose by. It is 0 for a symbol with any pose that cannot be a root.
std::vector<double> log_pose_priors(const Model& model, std::span<const Grid> grids) {
  std::vector<double> priors(grids.size());
  for (const SymbolPlanes& symbol : model.symbols) {
    const std::span<const Plane> planes = std::span(model.planes).subspan(symbol.first, symbol.count);
    if (std::ranges::any_of(planes, [](const Plane& plane) { return plane.root <= 0; })) continue;
    double roots = 0;
    double bricks = 0;
    for (int plane = symbol.first; plane < symbol.first + symbol.count; plane++) {
      roots += model.planes[plane].root * static_cast<double>(grids[plane].count());
      bricks += static_cast<double>(grids[plane].count());
    }
    for (int i = 0; i < symbol.count; i++) priors[symbol.first + i] = std::log(planes[i].root * bricks / roots);
  }
  return priors;
}

/// A likely pose of an object.
struct Candidate {
  Brick brick;
  double rank = 0;  ///< Its own log ratio if it has one, since many poses of a clear object are certain.
  windows::Point position{};
};

std::vector<Candidate> candidates_of(const Proposal& proposal, std::span<const Grid> grids, const Readings& readings) {
  const float least = likely_share * std::ranges::max(proposal.poses, {}, &Proposal::Pose::probability).probability;
  std::vector<Candidate> candidates;
  for (const auto& [brick, probability] : proposal.poses) {
    if (probability < least) continue;
    const Grid& grid = grids[brick.plane];
    const Offset at = grid.position(brick.index);
    float rank = probability;
    windows::Point first{};
    if (Reading* reading = readings[brick.plane].get()) {
      rate_row(*reading, grid, at, {&rank, 1});
      first = reading->shift;
    }
    candidates.push_back({brick, rank, {first[0] + (at[0] * grid.step), first[1] + (at[1] * grid.step)}});
  }
  std::ranges::stable_sort(candidates, std::greater{}, &Candidate::rank);
  return candidates;
}

/// The mean of the poses near the best one, weighted by their ratios.
windows::Point position_round(const Candidate& best, std::span<const Candidate> candidates, double reach) {
  windows::Point sum{};
  double total = 0;
  for (const Candidate& each : candidates) {
    if (std::hypot(each.position[0] - best.position[0], each.position[1] - best.position[1]) > reach) continue;
    const double weight = std::exp(softening * std::min(each.rank - best.rank, 0.0));
    for (const int axis : {0, 1}) sum[axis] += weight * each.position[axis];
    total += weight;
  }
  return {sum[0] / total, sum[1] / total};
}

void score(Proposal& proposal, std::span<const Grid> grids, const Readings& readings, const PoseSum& sum,
           std::span<const double> priors, bool with_parts) {
  const std::vector<Candidate> candidates = candidates_of(proposal, grids, readings);
  const Candidate* best = nullptr;
  for (const Candidate& each : std::span(candidates).first(std::min(candidates.size(), most_poses))) {
    const double log_ratio =
        priors[each.brick.plane] + (with_parts ? sum.with_parts(each.brick) : sum.alone(each.brick));
    if (best != nullptr && log_ratio <= *proposal.score) continue;
    proposal.score = log_ratio;
    best = &each;
  }
  std::swap(proposal.poses[0], *std::ranges::find(proposal.poses, best->brick, &Proposal::Pose::brick));
  if (const Reading* reading = readings[best->brick.plane].get())
    std::ranges::copy(position_round(*best, candidates, near_cells * reading->placement.pitch),
                      proposal.position.begin());
}

/// How many children of a symbol a brick can have, or 1 if that is more.
int most_children(const Plane& plane, const Model& model, int symbol) {
  const auto count = [&](const std::vector<Slot>& slots) {
    return static_cast<int>(
        std::ranges::count(slots, symbol, [&](const Slot& slot) { return symbol_of(model, slot); }));
  };
  int most = 0;
  for (const Expansion& rule : plane.expansions) most = std::max(most, count(rule.slots));
  return std::max(most + count(plane.shared), 1);
}

class Scorer final : public ParseScorer {
 public:
  explicit Scorer(Readings readings) : readings_(std::move(readings)) {}

  void judge(const Model& model, std::span<const Grid> grids, std::span<Proposal> proposals, bool with_parts,
             const ParallelFor& parallel_for) const override {
    const PoseSum sum(model, grids, readings_);
    const std::vector<double> priors = log_pose_priors(model, grids);
    const auto symbol_at = [&](std::size_t i) { return model.planes[proposals[i].poses[0].brick.plane].symbol; };
    parallel_for(proposals.size(), [&](std::size_t i) {
      if (sum.sees(symbol_at(i))) score(proposals[i], grids, readings_, sum, priors, with_parts);
    });
    // An object's rivals are those of its symbol that are no part, or are parts of the same object.
    std::map<std::pair<int, int>, std::vector<Footprint>> rivals;
    for (int i = 0; i < std::ssize(proposals); i++)
      if (const Proposal& proposal = proposals[i]; is_read(proposal))
        rivals[{symbol_at(i), whole_of(proposal, proposals)}].push_back(footprint(model, proposal, i));
    for (auto& [kind, footprints] : rivals) {
      mark_duplicates(footprints, proposals);
      const auto [symbol, whole] = kind;
      if (whole < 0) continue;
      // The whole stands for many poses, and each had parts of its own.
      int room = most_children(model.planes[proposals[whole].poses[0].brick.plane], model, symbol);
      for (const Footprint& part : footprints) {
        bool& duplicate = proposals[part.proposal].duplicate;
        duplicate = duplicate || room-- <= 0;
      }
    }
    for (Proposal& proposal : proposals)
      for (int above = proposal.parent; above >= 0 && !proposal.duplicate; above = proposals[above].parent)
        proposal.duplicate = proposals[above].duplicate;
  }

 private:
  [[nodiscard]] bool is_read(const Proposal& proposal) const {
    return readings_[proposal.poses[0].brick.plane] != nullptr;
  }

  [[nodiscard]] int whole_of(const Proposal& proposal, std::span<const Proposal> all) const {
    return proposal.parent >= 0 && is_read(all[proposal.parent]) ? proposal.parent : -1;
  }

  [[nodiscard]] Footprint footprint(const Model& model, const Proposal& proposal, int index) const {
    const int plane = proposal.poses[0].brick.plane;
    const Reading& reading = *readings_[plane];
    const Shape& shape = reading.look->summary().shape;
    std::array size{shape.columns * reading.placement.pitch, shape.rows * reading.placement.pitch};
    if (const std::vector<Expression>& box = model.grammar->symbols[model.planes[plane].symbol].box; !box.empty())
      size = {evaluate(model, plane, box[0]), evaluate(model, plane, box[1])};
    return {index, {proposal.position[0], proposal.position[1]}, size, reading.overlap};
  }

  Readings readings_;
};

}  // namespace

std::shared_ptr<const ParseScorer> make_scorer(Readings readings) {
  return std::make_shared<Scorer>(std::move(readings));
}

}  // namespace sg::weberized
