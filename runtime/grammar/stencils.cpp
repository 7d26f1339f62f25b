#include "runtime/grammar/stencils.h"

#include <fmt/core.h>

#include <cmath>
#include <tuple>

#include "runtime/grammar/grid.h"

namespace sg {
namespace {

constexpr double edge = 1e-9;

Vector3 vector_value(const Scope& scope, const Place::Vector& vector) {
  Vector3 result{};
  for (std::size_t axis = 0; axis < vector.size(); axis++) result[axis] = finite_value(scope, vector[axis]);
  return result;
}

/// An offset in the parent's frame, in grid points along the axes that the child has.
Vector3 on_grid(const Frame& frame, const Vector3& offset, int axes, double step) {
  Vector3 result = frame.to_image(offset);
  for (int axis = 0; axis < 3; axis++) result[axis] = axis < axes ? result[axis] / step : 0;
  return result;
}

Offset nearest_point(const Scope& scope, const Vector3& at, const SourceSpan& span) {
  Offset offset{};
  for (int axis = 0; axis < 3; axis++) {
    if (!(std::abs(at[axis]) <= limits::offset))
      refuse(scope, span, "offset-too-large",
             fmt::format("this child lies more than {} grid points from its parent", limits::offset),
             "an offset is multiplied by the parent's scale, so write it as a fraction of that size");
    offset[axis] = static_cast<int>(round_to_grid(at[axis]));
  }
  return offset;
}

Stencil alternatives(const Scope& scope, const Frame& frame, const Place& place, int axes, double step) {
  std::vector<double> weights;
  weights.reserve(place.numbers.size());
  for (const Expression& number : place.numbers)
    weights.push_back(probability_value(scope, number, "this probability"));
  normalise_choice(scope, place.span, weights);
  std::map<Offset, double> by_zyx;
  for (std::size_t i = 0; i < weights.size(); i++) {
    const auto [x, y, z] =
        nearest_point(scope, on_grid(frame, vector_value(scope, place.vectors[i]), axes, step), place.span);
    by_zyx[{z, y, x}] += weights[i];
  }
  Stencil stencil;
  for (const auto& [at, weight] : by_zyx)
    stencil.taps.push_back({{at[2], at[1], at[0]}, by_zyx.size() > 1 ? weight : 1});
  return stencil;
}

/// A frame that tilts out of the child's axes moves a region's centre, but cannot turn the region.
std::array<Vector3, 3> region_directions(const Frame& frame, int axes) {
  for (int axis = 0; axis < axes; axis++)
    for (int missing = axes; missing < 3; missing++)
      if (std::abs(frame.axes[axis][missing]) > edge) return Frame{}.axes;
  return frame.axes;
}

}  // namespace

double StencilMaker::Region::weight(const Offset& at) const {
  const Vector3 from_centre{at[0] - centre[0], at[1] - centre[1], at[2] - centre[2]};
  if (shape == Shape::Ball) return std::sqrt(dot(from_centre, from_centre)) <= reach[0] + edge ? 1 : 0;
  double squares = 0;
  for (int axis = 0; axis < axes; axis++) {
    const double along = dot(from_centre, directions[axis]);
    if (std::abs(along) > reach[axis] + edge) return 0;
    const double z = reach[axis] > edge ? normal_reach * along / reach[axis] : 0;
    squares += z * z;
  }
  return shape == Shape::Bell ? std::exp(-squares / 2) : 1;
}

StencilMaker::Region StencilMaker::region_of(const Scope& scope, const Frame& frame, const Place& place, int axes,
                                             double step) {
  Region region{.axes = axes, .directions = region_directions(frame, axes)};
  Vector3 centre{};
  if (place.kind == Place::Kind::EachRadius) {
    region.shape = Region::Shape::Ball;
    region.directions = Frame{}.axes;
    region.reach.fill(non_negative_value(scope, place.numbers[0], "the radius"));
  } else if (place.kind == Place::Kind::Normal) {
    region.shape = Region::Shape::Bell;
    centre = vector_value(scope, place.vectors[0]);
    for (int axis = 0; axis < axes; axis++)
      region.reach[axis] = normal_reach * non_negative_value(scope, place.vectors[1][axis], "sigma");
  } else {
    const Vector3 low = vector_value(scope, place.vectors[0]);
    const Vector3 high = vector_value(scope, place.vectors[1]);
    for (int axis = 0; axis < axes; axis++) {
      check_range(scope, place.span, low[axis], high[axis]);
      centre[axis] = (low[axis] + high[axis]) / 2;
      region.reach[axis] = std::max(0.0, high[axis] - low[axis]) / 2;
    }
  }
  region.centre = on_grid(frame, centre, axes, step);
  nearest_point(scope, region.centre, place.span);
  for (double& reach : region.reach) reach = std::min(reach * frame.scale / step, 1e18);
  return region;
}

Stencil StencilMaker::fill(const Scope& scope, const Region& region, const SourceSpan& span) {
  Offset low{};
  Offset high{};
  double points = 1;
  for (int axis = 0; axis < region.axes; axis++) {
    double reach = 2 * edge;
    for (int i = 0; i < region.axes; i++) reach += region.reach[i] * std::abs(region.directions[i][axis]);
    const double first = std::ceil(region.centre[axis] - reach);
    const double last = std::floor(region.centre[axis] + reach);
    points *= std::max(1.0, last - first + 1);
    if (points > limits::region_points)
      refuse(
          scope, span, "region-too-large", fmt::format("this spans more than {} grid points", limits::region_points),
          "a place is multiplied by the parent's scale; narrow it, give the child a larger `step`, or use `anywhere`");
    low[axis] = static_cast<int>(first);
    high[axis] = static_cast<int>(last);
  }
  candidates_->spend(points, span);
  Stencil stencil;
  double total = 0;
  for (int z = low[2]; z <= high[2]; z++)
    for (int y = low[1]; y <= high[1]; y++)
      for (int x = low[0]; x <= high[0]; x++) {
        const double weight = region.weight({x, y, z});
        if (weight > 0) stencil.taps.push_back({{x, y, z}, weight});
        total += weight;
      }
  for (Stencil::Tap& tap : stencil.taps) tap.probability /= total;
  if (stencil.taps.empty()) stencil.taps.push_back({nearest_point(scope, region.centre, span), 1});
  return stencil;
}

SharedStencil StencilMaker::make(const Scope& scope, const Frame& frame, const Place& place, int axes, double step) {
  if (axes == 0) return single({}, place.span);
  if (place.kind == Place::Kind::Anywhere) return share({.anywhere = true}, place.span);
  if (place.kind == Place::Kind::Choice) {
    candidates_->spend(4 * static_cast<double>(place.vectors.size()), place.span);
    return share(alternatives(scope, frame, place, axes, step), place.span);
  }
  if (place.kind == Place::Kind::Fixed) {
    const Vector3 offset = place.vectors.empty() ? Vector3{} : vector_value(scope, place.vectors[0]);
    return single(nearest_point(scope, on_grid(frame, offset, axes, step), place.span), place.span);
  }
  const Region region = region_of(scope, frame, place, axes, step);
  SharedStencil& known = regions_[region];
  if (!known) known = share(fill(scope, region, place.span), place.span);
  return known;
}

SharedStencil StencilMaker::single(const Offset& offset, const SourceSpan& span) {
  return share({.taps = {{offset, 1}}}, span);
}

SharedStencil StencilMaker::without_origin(const SharedStencil& stencil, const SourceSpan& span) {
  const auto [entry, is_new] = without_origin_.try_emplace(stencil);
  if (is_new) {
    Stencil rest = *stencil;
    std::erase_if(rest.taps, [](const Stencil::Tap& tap) { return tap.offset == Offset{}; });
    if (!rest.taps.empty()) entry->second = share(std::move(rest), span);
  }
  return entry->second;
}

SharedStencil StencilMaker::share(Stencil stencil, const SourceSpan& span) {
  const auto [entry, is_new] = stencils_.insert(std::make_shared<const Stencil>(std::move(stencil)));
  if (is_new) taps_.spend(static_cast<double>((*entry)->taps.size()), span);
  return *entry;
}

bool StencilMaker::ByContent::operator()(const SharedStencil& a, const SharedStencil& b) const {
  if (a->taps.size() != b->taps.size()) return a->taps.size() < b->taps.size();
  return std::ranges::lexicographical_compare(a->taps, b->taps, [](const Stencil::Tap& p, const Stencil::Tap& q) {
    return std::tie(p.offset, p.probability) < std::tie(q.offset, q.probability);
  });
}

}  // namespace sg
