#include "runtime/data_models/weberized/scorer.h"

#include <algorithm>
#include <cmath>

#include "runtime/data_models/weberized/pose_sum.h"

namespace sg::weberized {
namespace {

constexpr std::size_t most_poses = 3;

void score(Proposal& proposal, const PoseSum& sum, bool with_parts) {
  std::vector<Proposal::Pose>& poses = proposal.poses;
  std::ranges::stable_sort(poses, std::greater{}, &Proposal::Pose::probability);
  for (std::size_t i = 0; i < std::min(poses.size(), most_poses); i++) {
    const double log_ratio = with_parts ? sum.with_parts(poses[i].brick) : sum.alone(poses[i].brick);
    if (proposal.score && log_ratio <= *proposal.score) continue;
    proposal.score = log_ratio;
    std::swap(poses[0], poses[i]);
  }
}

/// An object's box, or else its window.
struct Footprint {
  int proposal = 0;
  std::array<double, 2> middle{};
  std::array<double, 2> size{};
  double most_overlap = 1;

  /// The share of this one that the other covers.
  [[nodiscard]] double overlap(const Footprint& other) const {
    double shared = 1;
    for (const int axis : {0, 1}) {
      const double within = ((size[axis] + other.size[axis]) / 2) - std::abs(middle[axis] - other.middle[axis]);
      shared *= std::max(0.0, std::min({within, size[axis], other.size[axis]}));
    }
    return shared / (size[0] * size[1]);
  }
};

class Scorer final : public ParseScorer {
 public:
  explicit Scorer(Readings readings) : readings_(std::move(readings)) {}

  void judge(const Model& model, std::span<const Grid> grids, std::span<Proposal> proposals,
             bool with_parts) const override {
    const PoseSum sum(model, grids, readings_);
    // An object's rivals are those of its symbol that are no part, or are parts of the same object.
    std::map<std::pair<int, int>, std::vector<Footprint>> rivals;
    for (int i = 0; i < std::ssize(proposals); i++) {
      Proposal& proposal = proposals[i];
      const int symbol = model.planes[proposal.poses[0].brick.plane].symbol;
      if (sum.sees(symbol)) score(proposal, sum, with_parts);
      if (is_read(proposal)) rivals[{symbol, whole_of(proposal, proposals)}].push_back(footprint(model, proposal, i));
    }
    for (auto& [kind, footprints] : rivals) mark_duplicates(footprints, proposals);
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

  static void mark_duplicates(std::vector<Footprint>& footprints, std::span<Proposal> proposals) {
    std::ranges::stable_sort(footprints, std::greater{},
                             [&](const Footprint& each) { return proposals[each.proposal].score; });
    std::multimap<double, const Footprint*> kept;  // By x, so that a search stays local.
    double widest = 0;
    for (const Footprint& own : footprints) {
      const double reach = (own.size[0] + widest) / 2;
      bool& duplicate = proposals[own.proposal].duplicate;
      duplicate = std::any_of(kept.lower_bound(own.middle[0] - reach), kept.upper_bound(own.middle[0] + reach),
                              [&](const auto& better) { return own.overlap(*better.second) > own.most_overlap; });
      if (duplicate) continue;
      kept.emplace(own.middle[0], &own);
      widest = std::max(widest, own.size[0]);
    }
  }

  Readings readings_;
};

}  // namespace

std::shared_ptr<const ParseScorer> make_scorer(Readings readings) {
  return std::make_shared<Scorer>(std::move(readings));
}

}  // namespace sg::weberized
