#include "runtime/scoring/scores.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

namespace sg {
namespace {

using Points = Scores::Points;
using Counts = std::span<const double>;

double total(Counts counts) { return std::accumulate(counts.begin(), counts.end(), 0.0); }

/// Drops the points that a plot could not tell from the one before.
Points thinned(const Points& points) {
  constexpr double step = 0.002;
  Points kept;
  for (const auto& point : points)
    if (kept.empty() || &point == &points.back() ||
        std::hypot(point[0] - kept.back()[0], point[1] - kept.back()[1]) > step)
      kept.push_back(point);
  return kept;
}

struct Decision {
  double threshold = NAN;
  double precision = NAN;
  double recall = 0;

  [[nodiscard]] double f1() const { return precision + recall > 0 ? 2 * precision * recall / (precision + recall) : 0; }
};

/// Lowers the threshold bin by bin.
struct Sweep {
  /// `on` and `off` are all that is found. `right` counts what is found and true, and `reached` the truths that are
  /// found, of `truths` in all.
  Sweep(Counts on, Counts off, Counts right, Counts reached, double truths, double threshold) {
    const int chosen_bin = Tally::bin_of_probability(static_cast<float>(threshold));
    double found = 0;
    double found_right = 0;
    double found_truths = 0;
    for (int bin = Tally::bins - 1; bin >= 0; bin--) {
      const double more = on[bin] + off[bin];
      found += more;
      found_right += right[bin];
      found_truths += reached[bin];
      if (more == 0) continue;
      const Decision decision{Tally::probability_of(bin), found_right / found, found_truths / truths};
      area += decision.precision * (decision.recall - (curve.empty() ? 0 : curve.back()[0]));
      curve.push_back({decision.recall, decision.precision});
      if (decision.f1() > best.f1()) best = decision;
      if (bin >= chosen_bin) chosen = decision;
    }
  }

  Points curve;
  double area = 0;
  Decision best, chosen;
};

void add_decisions(Scores& scores, const Sweep& sweep, const std::string& within, double threshold) {
  const std::string at = fmt::format("{} at p >= {:g}", within, threshold);
  scores.measures.insert(scores.measures.end(), {{"precision", "precision" + at, sweep.chosen.precision},
                                                 {"recall", "recall" + at, sweep.chosen.recall},
                                                 {"f1", "F1" + at, sweep.chosen.f1()},
                                                 {"best_f1", "best F1" + within, sweep.best.f1()},
                                                 {"best_threshold", "  at the threshold", sweep.best.threshold}});
}

void add_roc(Scores& scores, Counts on, Counts off) {
  const double all_on = total(on);
  const double all_off = total(off);
  Points curve{{0, 0}};
  double area = 0;
  for (int bin = Tally::bins - 1; bin >= 0; bin--) {
    const auto [x, y] = curve.back();
    curve.push_back({x + (off[bin] / all_off), y + (on[bin] / all_on)});
    area += (curve.back()[0] - x) * (curve.back()[1] + y) / 2;
  }
  scores.measures.push_back({"roc_area", "area under ROC", area});
  if (std::isfinite(area)) scores.roc = thinned(curve);
}

void add_calibration(Scores& scores, Counts on, Counts off) {
  constexpr int groups = 10;
  struct Group {
    double count = 0, expected = 0, on = 0;
  };
  std::array<Group, groups> tenths;
  double squared_error = 0;
  for (int bin = 0; bin < Tally::bins; bin++) {
    const double probability = (Tally::probability_of(bin) + Tally::probability_of(bin + 1)) / 2;
    Group& group = tenths[std::min(static_cast<int>(probability * groups), groups - 1)];
    group.count += on[bin] + off[bin];
    group.expected += (on[bin] + off[bin]) * probability;
    group.on += on[bin];
    squared_error += (on[bin] * (1 - probability) * (1 - probability)) + (off[bin] * probability * probability);
  }
  double gap = 0;
  for (const Group& group : tenths) {
    gap += std::abs(group.expected - group.on);
    if (group.count > 0) scores.calibration.push_back({group.expected / group.count, group.on / group.count});
  }
  const double count = total(on) + total(off);
  scores.measures.push_back({"calibration_error", "calibration error", gap / count});
  scores.measures.push_back({"brier_score", "Brier score", squared_error / count});
}

void add_localisation(Scores& scores, const Tally& tally) {
  const Counts distances = tally[Tally::Distance];
  const double placed = total(distances);
  const double labels = placed + tally[Tally::Unplaced];
  double median = NAN;
  double so_far = 0;
  for (int bin = 0; bin < Tally::bins; bin++) {
    if (distances[bin] == 0) continue;
    scores.localisation.push_back({Tally::value_of(bin), so_far / labels});
    so_far += distances[bin];
    scores.localisation.push_back({Tally::value_of(bin), so_far / labels});
    if (std::isnan(median) && 2 * so_far >= placed) median = Tally::value_of(bin);
  }
  scores.measures.insert(scores.measures.end(),
                         {{"mean_error", "mean localisation error", tally[Tally::DistanceSum] / placed},
                          {"median_error", "median localisation error", median},
                          {"localised", "share of the labels localised", placed / labels}});
}

}  // namespace

double Scores::operator[](std::string_view key) const {
  return measures.at(std::ranges::find(measures, key, &Measure::key) - measures.begin()).value;
}

Scores mask_scores(const Tally& tally, double within, double threshold) {
  const Counts on = tally[Tally::On];
  const Sweep exact(on, tally[Tally::Off], on, on, total(on), threshold);
  const Sweep tolerant(on, tally[Tally::Off], tally[Tally::Near], tally[Tally::Reached], total(on), threshold);
  Scores scores{.measures = {{"average_precision", "area under precision-recall", exact.area}}};
  if (total(on) > 0) {
    scores.precision_recall = thinned(exact.curve);
    scores.tolerant = thinned(tolerant.curve);
  }
  add_roc(scores, on, tally[Tally::Off]);
  add_decisions(scores, tolerant, fmt::format(" within {:g}", within), threshold);
  add_calibration(scores, on, tally[Tally::Off]);
  return scores;
}

Scores object_scores(const Tally& tally, double threshold) {
  const Counts on = tally[Tally::On];
  const auto sweep_of = [&](Counts right, Counts wrong) {
    return Sweep(right, wrong, right, right, total(on) + tally[Tally::Unfound], threshold);
  };
  const Sweep sweep = sweep_of(on, tally[Tally::Off]);
  const Sweep by_score = sweep_of(tally[Tally::RankedOn], tally[Tally::RankedOff]);
  const Sweep& ranked = by_score.curve.empty() ? sweep : by_score;
  Scores scores{.measures = {{"average_precision", "average precision", ranked.area}},
                .precision_recall = thinned(ranked.curve)};
  add_decisions(scores, sweep, "", threshold);
  add_localisation(scores, tally);
  add_calibration(scores, on, tally[Tally::Off]);
  return scores;
}

}  // namespace sg
