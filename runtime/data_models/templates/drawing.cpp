#include "runtime/data_models/templates/drawing.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sg::templates {
namespace {

using Floats = std::vector<float>;

constexpr int halvings = 24;
/// Interpolation blurs what is painted, and each further coat makes up for some of that.
constexpr int coats = 4;

double dot(const Floats& a, const Floats& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

Floats blend(const Floats& from, const Floats& to, double share) {
  Floats blended(from.size());
  for (std::size_t i = 0; i < from.size(); i++) blended[i] = static_cast<float>(std::lerp(from[i], to[i], share));
  normalise(blended);
  return blended;
}

/// The patch between these two that has the correlation s with the pattern. They must lie on either side of it.
Floats meet(const Floats& from, const Floats& to, const Floats& pattern, double s) {
  const bool rising = dot(from, pattern) < s;
  double low = 0;
  double high = 1;
  for (int i = 0; i < halvings; i++) {
    const double middle = (low + high) / 2;
    ((dot(blend(from, to, middle), pattern) < s) == rising ? low : high) = middle;
  }
  return blend(from, to, high);
}

/// A normalised patch, moved along the component's direction. Where that cannot reach s, it goes on to the pattern.
Floats with_correlation(const Floats& patch, const Component& component, double s) {
  const float sign = dot(patch, component.pattern) < s ? 1 : -1;
  Floats direction = component.direction;
  Floats pattern = component.pattern;
  for (Floats* values : {&direction, &pattern})
    for (float& value : *values) value *= sign;
  if (dot(direction, pattern) > sign * s) return meet(patch, direction, component.pattern, s);
  return meet(dot(patch, pattern) > dot(direction, pattern) ? patch : direction, pattern, component.pattern, s);
}

/// The samples of an image that lie round one window.
class Surroundings {
 public:
  Surroundings(const ImageLayout& layout, std::span<float> channel, const Lattice& window, const Shape& shape)
      : whole_(layout), channel_(channel), window_(window), shape_(shape), layout_(layout) {
    // On a multiple of the coarsest octave that the window uses, so that it is sampled as in the whole image.
    const double finest = std::min(layout.spacing[0], layout.spacing[1]);
    const double unit = std::exp2(std::ceil(std::log2(std::max(2 * window.pitch() / finest, 1.0))));
    for (const int axis : {0, 1}) {
      const auto [low, high] =
          std::minmax({window.at(-2, -2)[axis], window.at(shape.columns + 1, -2)[axis],
                       window.at(-2, shape.rows + 1)[axis], window.at(shape.columns + 1, shape.rows + 1)[axis]});
      const double last = layout.size[axis] - 1;
      const double first = std::clamp(low / layout.spacing[axis], 0.0, last);
      first_[axis] = static_cast<int>(std::floor(first / unit) * unit);
      layout_.size[axis] =
          static_cast<int>(std::clamp((high / layout.spacing[axis]) + 1, first, last)) - first_[axis] + 1;
      window_.origin[axis] -= first_[axis] * layout.spacing[axis];
    }
  }

  /// The window's pixels, as scoring sees them.
  [[nodiscard]] Floats look() const {
    Floats samples;
    for (int y = 0; y < layout_.size[1]; y++) samples.insert(samples.end(), line(y), line(y) + layout_.size[0]);
    Floats pixels(shape_.pixels());
    Octaves(layout_, samples).sample(window_, window_.pitch(), shape_.columns, shape_.rows, pixels.data());
    return pixels;
  }

  /// The change has a border of zeros round the window's pixels.
  void add(const ScoreMap& change) const {
    for (int y = 0; y < layout_.size[1]; y++)
      for (int x = 0; x < layout_.size[0]; x++) {
        const Point at = window_.locate({x * layout_.spacing[0], y * layout_.spacing[1]});
        line(y)[x] += interpolate(change, {at[0] + 1, at[1] + 1});
      }
  }

 private:
  [[nodiscard]] float* line(std::ptrdiff_t y) const {
    return &channel_[((first_[1] + y) * whole_.size[0]) + first_[0]];
  }

  ImageLayout whole_;
  std::span<float> channel_;
  Lattice window_;
  Shape shape_;
  ImageLayout layout_;
  std::array<int, 2> first_{};
};

}  // namespace

void draw_object(const Mixture& mixture, const Placement& placement, const Point& brick, const ImageLayout& layout,
                 std::span<float> channel, Random& random) {
  std::vector<double> shares;
  for (const Component& component : mixture.components) shares.push_back(component.share);
  const Component& component = mixture.components[std::discrete_distribution<>(shares.begin(), shares.end())(random)];
  const double above = std::gamma_distribution<>(component.on.a)(random);
  const double below = std::gamma_distribution<>(component.on.b)(random);

  const Shape& shape = mixture.shape;
  const Surroundings place(layout, channel, shape.round(brick, placement.lattice()), shape);
  Floats seen = place.look();
  Floats patch;
  for (const int pixel : mixture.mask) patch.push_back(seen[pixel]);
  const double mean = normalise(patch).mean;
  patch = with_correlation(patch, component, (above - below) / (above + below));
  const double length = mixture.contrast * std::sqrt(patch.size());

  ScoreMap change{shape.columns + 2, shape.rows + 2};
  change.values.resize(static_cast<std::size_t>(change.columns) * change.rows);
  for (int coat = 0; coat < coats; coat++) {
    if (coat > 0) seen = place.look();
    for (std::size_t i = 0; i < patch.size(); i++) {
      const int pixel = mixture.mask[i];
      change.values[(((pixel / shape.columns) + 1) * change.columns) + (pixel % shape.columns) + 1] =
          static_cast<float>(mean + (length * patch[i]) - seen[pixel]);
    }
    place.add(change);
  }
}

}  // namespace sg::templates
