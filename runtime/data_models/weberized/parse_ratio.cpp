#include "runtime/data_models/weberized/parse_ratio.h"

#include <algorithm>
#include <cmath>

namespace sg::weberized {
namespace {

using Place = std::array<int, 2>;

constexpr double far = 1e300;

/// Widens some bounds to take in a brick's window.
std::array<double, 4> including(const std::array<double, 4>& bounds, const Reading& reading, const Place& point) {
  const windows::Lattice& lattice = reading.features->lattice;
  const auto [columns, rows] = reading.look->summary().shape;
  const windows::Point middle = lattice.at(point[0], point[1]);
  const auto half = [&, columns = columns, rows = rows](int axis) {
    return ((columns * std::abs(lattice.across[axis])) + (rows * std::abs(lattice.down[axis]))) / 2;
  };
  return {std::min(bounds[0], middle[0] - half(0)), std::min(bounds[1], middle[1] - half(1)),
          std::max(bounds[2], middle[0] + half(0)), std::max(bounds[3], middle[1] + half(1))};
}

bool same_lattice(const Reading& a, const Reading& b) {
  const windows::Placement& p = a.placement;
  const windows::Placement& q = b.placement;
  return &a.look->null() == &b.look->null() && std::abs(p.pitch - q.pitch) < 1e-9 * p.pitch && p.angle == q.angle &&
         p.mirrored == q.mirrored;
}

Area area_of(std::span<const Place> points) {
  Area area{points[0][0], points[0][1], 0, 0};
  for (const auto& [x, y] : points)
    area = {std::min(area.left, x), std::min(area.top, y), std::max(area.right, x + 1), std::max(area.bottom, y + 1)};
  return area;
}

}  // namespace

template <class Visit>
ParseRatio::Group& ParseRatio::place(Reading& reading, std::span<const Place> points, const Visit& visit) {
  const Look& look = *reading.look;
  auto group = std::ranges::find_if(groups_, [&](const Group& each) { return same_lattice(*each.first, reading); });
  if (group == groups_.end()) group = groups_.insert(group, {&reading, &look.tails(), {far, far, -far, -far}});
  if (look.tails().heavier_than(*group->tails)) group->tails = &look.tails();

  std::vector<const Overlap*> overlaps;
  for (const Member& member : group->members) overlaps.push_back(&member.look->overlap(look));
  const Overlap& own = look.overlap(look);
  reading.statistics.cover(area_of(points));
  const std::size_t before = group->joint.size();
  const Bounds bounds = group->bounds;
  std::vector<double> covariances(before + look.patterns().size());
  for (std::size_t index = 0; index < points.size(); index++) {
    const auto [x, y] = points[index];
    group->joint.truncate(before);
    for (std::size_t j = 0; j < look.patterns().size(); j++) {
      auto covariance = covariances.begin();
      for (std::size_t m = 0; m < overlaps.size(); m++) {
        const Member& member = group->members[m];
        for (std::size_t i = 0; i < member.look->patterns().size(); i++)
          *covariance++ = overlaps[m]->at(i, j, x - member.point[0], y - member.point[1]);
      }
      for (std::size_t i = 0; i <= j; i++) *covariance++ = own.at(i, j, 0, 0);
      group->joint.add(covariances, reading.statistics.line(j, y)[x], look.means()[j]);
    }
    if (groups_.size() > 1 || index + 1 == points.size()) group->bounds = including(bounds, reading, points[index]);
    visit(index);
  }
  return *group;
}

void ParseRatio::add(Reading& reading, const Place& point) {
  place(reading, {&point, 1}, [](std::size_t) {}).members.push_back({reading.look.get(), point});
}

void ParseRatio::try_each(Reading& reading, std::span<const Place> points, std::span<double> log_ratios) const {
  if (points.empty()) return;
  ParseRatio trial = *this;
  trial.place(reading, points, [&](std::size_t index) { log_ratios[index] = trial.log_ratio(); });
}

double ParseRatio::log_ratio() const {
  double sum = 0;
  for (const Group& group : groups_) {
    const auto meets = [&, &a = group.bounds](const Group& other) {
      const Bounds& b = other.bounds;
      return &other == &group || (a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3]);
    };
    sum += group.joint.log_ratio(*group.tails) / static_cast<double>(std::ranges::count_if(groups_, meets));
  }
  return sum;
}

}  // namespace sg::weberized
