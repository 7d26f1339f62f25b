#include "runtime/data_models/weberized/parse_ratio.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sg::weberized {
namespace {

constexpr double far = 1e300;

/// Widens some bounds to take in a brick's window.
std::array<double, 4> including(const std::array<double, 4>& bounds, const Reading& reading, const Cell& point) {
  const windows::Lattice& lattice = reading.features->lattice;
  const auto [columns, rows] = reading.look->summary().shape;
  const windows::Point middle = lattice.at(point[0], point[1]);
  const auto half = [&](int axis) {
    return ((columns * std::abs(lattice.across[axis])) + (rows * std::abs(lattice.down[axis]))) / 2;
  };
  return {std::min(bounds[0], middle[0] - half(0)), std::min(bounds[1], middle[1] - half(1)),
          std::max(bounds[2], middle[0] + half(0)), std::max(bounds[3], middle[1] + half(1))};
}

/// Between sums over two rectangles, whose weights are spread evenly.
double most_correlation(const std::array<double, 4>& a, const std::array<double, 4>& b) {
  double result = 1;
  for (const int low : {0, 1}) {
    const int high = low + 2;
    result *= std::max(std::min(a[high], b[high]) - std::max(a[low], b[low]), 0.0) /
              std::sqrt((a[high] - a[low]) * (b[high] - b[low]));
  }
  return result;
}

bool same_lattice(const Reading& a, const Reading& b) {
  const windows::Placement& p = a.placement;
  const windows::Placement& q = b.placement;
  return &a.look->null() == &b.look->null() && std::abs(p.pitch - q.pitch) < 1e-9 * p.pitch && p.angle == q.angle &&
         p.mirrored == q.mirrored;
}

Rectangle area_of(std::span<const Cell> points) {
  Rectangle area{points[0][0], points[0][1], 0, 0};
  for (const auto& [x, y] : points)
    area = {std::min(area.left, x), std::min(area.top, y), std::max(area.right, x + 1), std::max(area.bottom, y + 1)};
  return area;
}

/// The part of a·S and of a·K·a that some of the statistics add to the earlier ones.
std::array<double, 2> sums_of(std::span<const double> weights, const double* values, const double* covariances,
                              std::size_t first, std::size_t end) {
  std::array<double, 2> sums{};
  for (std::size_t j = first; j < end; j++) {
    const double* row = covariances + (j * (j + 1) / 2);
    sums[0] += weights[j] * values[j];
    sums[1] += weights[j] * ((2 * std::inner_product(row, row + j, weights.begin(), 0.0)) + (weights[j] * row[j]));
  }
  return sums;
}

}  // namespace

void ParseRatio::place(Reading& reading, const Cell& usual, std::span<const Cell> points,
                       std::span<double> log_ratios) {
  const Look& look = *reading.look;
  auto group = std::ranges::find_if(groups_, [&](const Group& each) { return same_lattice(*each.first, reading); });
  if (group == groups_.end()) group = groups_.insert(group, {&reading, {far, far, -far, -far}});
  const std::size_t before = group->values.size();
  const std::size_t after = before + look.patterns().size();
  group->values.resize(after);
  group->covariances.resize(after * (after + 1) / 2);
  group->members.push_back({&look, usual});

  std::vector<const Overlap*> overlaps;
  overlaps.reserve(group->members.size());
  for (const Member& member : group->members) overlaps.push_back(&member.look->overlap(look));
  const auto find_covariances = [&](Cell Member::* where) {
    const Cell& own = group->members.back().*where;
    double* covariance = &group->covariances[before * (before + 1) / 2];
    for (std::size_t j = 0; j < after - before; j++)
      for (std::size_t m = 0; m < overlaps.size(); m++) {
        const Cell& other = group->members[m].*where;
        const std::size_t count = m + 1 < overlaps.size() ? group->members[m].look->patterns().size() : j + 1;
        for (std::size_t i = 0; i < count; i++)
          *covariance++ = overlaps[m]->at(i, j, own[0] - other[0], own[1] - other[1]);
      }
  };
  find_covariances(&Member::usual);
  for (std::size_t j = before; j < after; j++)
    group->weighing.add({&group->covariances[j * (j + 1) / 2], j + 1}, look.means()[j - before],
                        before > 0 ? reading.trust : 1);
  const std::vector<double> weights = group->weighing.weights();
  const auto earlier = sums_of(weights, group->values.data(), group->covariances.data(), 0, before);

  reading.statistics.cover(area_of(points));
  const Bounds bounds = group->bounds;
  for (std::size_t index = 0; index < points.size(); index++) {
    const Cell& point = group->members.back().point = points[index];
    find_covariances(&Member::point);
    for (std::size_t j = before; j < after; j++)
      group->values[j] = reading.statistics.line(j - before, point[1])[point[0]];
    const auto own = sums_of(weights, group->values.data(), group->covariances.data(), before, after);
    const double strength = std::sqrt(std::max(earlier[1] + own[1], 0.0));
    group->log_ratio =
        strength > 0 ? group->first->look->tails().log_ratio((earlier[0] + own[0]) / strength, strength) : 0;
    if (groups_.size() > 1 || log_ratios.empty()) group->bounds = including(bounds, reading, point);
    if (!log_ratios.empty()) log_ratios[index] = log_ratio();
  }
}

void ParseRatio::add(Reading& reading, const Cell& usual, const Cell& point) { place(reading, usual, {&point, 1}, {}); }

void ParseRatio::try_each(Reading& reading, const Cell& usual, std::span<const Cell> points,
                          std::span<double> log_ratios) const {
  if (!points.empty()) ParseRatio(*this).place(reading, usual, points, log_ratios);
}

double ParseRatio::log_ratio() const {
  if (groups_.size() == 1) return groups_[0].log_ratio;
  double sum = 0;
  for (const Group& group : groups_) {
    double crowd = 0;
    for (const Group& other : groups_) crowd += most_correlation(group.bounds, other.bounds);
    sum += group.log_ratio / crowd;
  }
  return sum;
}

}  // namespace sg::weberized
