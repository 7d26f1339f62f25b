#include "tests/oracle/generator/geometry.h"

#include <algorithm>
#include <numbers>

namespace sg::oracle {
namespace {

using Landing = std::map<Offset, double>;
using Axes = std::array<Vector3, 3>;  ///< Where a brick's unit +x, +y and +z point in the image.

/// The language leaves the directions, and the roll about them, to the implementation.
Axes direction_axes(int count, int level) {
  auto grammar = std::make_shared<Grammar>();
  const Attribute direction{.name = "d", .kind = Kind::Direction, .arguments = {{.value = 1.0 * count}}};
  grammar->symbols.push_back({.name = "A", .axes = 3, .attributes = {direction}, .step = {.value = 1}});
  return frame_of(*resolve(grammar), level).axes;
}

/// Converts between a parent's frame and steps of its child's grid.
class View {
 public:
  View(const Palette& palette, const Levels& parent, int axes, double step) : axes_(axes), unit_(1 / step) {
    if (parent.contains(Kind::Scale)) unit_ *= palette.pixels(parent.at(Kind::Scale));
    if (parent.contains(Kind::Direction)) frame_ = direction_axes(palette.directions, parent.at(Kind::Direction));
    if (parent.contains(Kind::Angle)) {
      const double turn = 2 * std::numbers::pi * parent.at(Kind::Angle) / palette.angles;
      frame_ = {{{std::cos(turn), std::sin(turn), 0}, {-std::sin(turn), std::cos(turn), 0}, {0, 0, 1}}};
    }
    if (parent.contains(Kind::Mirror) && parent.at(Kind::Mirror) == 1)
      for (double& part : frame_[0]) part = -part;
  }

  [[nodiscard]] Offset nearest_point(const Vector3& local) const {
    Offset point{};
    for (int axis = 0; axis < axes_; axis++)
      point[axis] = nearest(unit_ * dot(local, {frame_[0][axis], frame_[1][axis], frame_[2][axis]}));
    return point;
  }

  /// The grid points in a box of the frame that `weigh` gives a positive weight, normalised; or else the nearest one.
  Landing region(const Vector3& centre, const Vector3& half, const std::function<double(const Vector3&)>& weigh) const {
    const Offset middle = nearest_point(centre);
    Offset reach{};
    for (int axis = 0; axis < axes_; axis++) reach[axis] = static_cast<int>(unit_ * std::sqrt(dot(half, half))) + 2;
    Landing landing;
    double total = 0;
    for (int x = middle[0] - reach[0]; x <= middle[0] + reach[0]; x++) {
      for (int y = middle[1] - reach[1]; y <= middle[1] + reach[1]; y++) {
        for (int z = middle[2] - reach[2]; z <= middle[2] + reach[2]; z++) {
          Vector3 from_centre{};
          bool inside = true;
          for (int axis = 0; axis < axes_; axis++) {
            from_centre[axis] = dot({1.0 * x, 1.0 * y, 1.0 * z}, frame_[axis]) / unit_ - centre[axis];
            inside = inside && std::abs(from_centre[axis]) <= half[axis] + slack;
          }
          if (const double weight = inside ? weigh(from_centre) : 0; weight > 0) total += landing[{x, y, z}] = weight;
        }
      }
    }
    for (auto& [point, weight] : landing) weight /= total;
    return landing.empty() ? Landing{{middle, 1}} : landing;
  }

 private:
  int axes_;
  double unit_;
  Axes frame_{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
};

Landing normal(const View& view, const Vector3& mean, const Vector3& sigma) {
  return view.region(mean, {3 * sigma[0], 3 * sigma[1], 3 * sigma[2]}, [&](const Vector3& from_mean) {
    double density = 1;
    for (int axis = 0; axis < 3; axis++)
      if (sigma[axis] > 0) density *= std::exp(-std::pow(from_mean[axis] / sigma[axis], 2) / 2);
    return density;
  });
}

Landing box(const View& view, const Vector3& low, const Vector3& high) {
  Vector3 centre{};
  Vector3 half{};
  for (int axis = 0; axis < 3; axis++) {
    centre[axis] = (low[axis] + high[axis]) / 2;
    half[axis] = (high[axis] - low[axis]) / 2;
  }
  return view.region(centre, half, [](const Vector3&) { return 1.0; });
}

Landing ball(const View& view, double radius) {
  return view.region({}, {radius, radius, radius},
                     [&](const Vector3& point) { return std::sqrt(dot(point, point)) <= radius + slack ? 1.0 : 0.0; });
}

std::vector<Landing> one_each(const Landing& region) {
  std::vector<Landing> children;
  for (const auto& [point, weight] : region) children.push_back({{point, 1}});
  return children;
}

}  // namespace

int nearest(double value) { return static_cast<int>(std::lround(std::round(value / slack) / std::round(1 / slack))); }

std::vector<Landing> landings(const PlaceSketch& place, const Palette& palette, const Levels& parent, int axes,
                              double step) {
  const View view(palette, parent, axes, step);
  std::vector<Vector3> vectors;
  for (const std::vector<Number>& numbers : place.vectors) {
    vectors.emplace_back();
    std::ranges::transform(numbers, vectors.back().begin(), [&](const Number& number) { return number.at(parent); });
  }
  switch (place.kind) {
    case Place::Kind::Choice: {
      Landing landing;
      for (std::size_t i = 0; i < vectors.size(); i++) landing[view.nearest_point(vectors[i])] += place.numbers[i];
      return {landing};
    }
    case Place::Kind::Normal:
      return {normal(view, vectors[0], vectors[1])};
    case Place::Kind::Uniform:
      return {box(view, vectors[0], vectors[1])};
    case Place::Kind::EachBox:
      return one_each(box(view, vectors[0], vectors[1]));
    case Place::Kind::EachRadius:
      return one_each(ball(view, place.numbers[0]));
    default:
      return {Landing{{view.nearest_point(vectors[0]), 1}}};
  }
}

}  // namespace sg::oracle
