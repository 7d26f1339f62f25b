#pragma once

#include <cmath>
#include <limits>
#include <span>
#include <type_traits>

/// The arithmetic of the per-pixel models. The CPU runs these templates on doubles and floats, and the compiler runs
/// them on its own values to make the GPU's kernels, so the two give the same bits.
namespace sg::pixel {

template <class Number>
Number constant(Number any, double value) {
  if constexpr (std::is_floating_point_v<Number>)
    return static_cast<Number>(value);
  else
    return any.like(value);
}

inline double select(bool condition, double yes, double no) { return condition ? yes : no; }

template <class Number>
auto is_finite(Number value) {
  using std::abs;
  return abs(value) < constant(value, std::numeric_limits<double>::infinity());
}

/// Keeps a log ratio from overflowing a float, which would force the brick. NaN stays.
template <class Number>
Number within_float(Number value) {
  const Number highest = constant(value, std::numeric_limits<float>::max());
  const Number lowest = constant(value, std::numeric_limits<float>::lowest());
  return select(value < lowest, lowest, select(highest < value, highest, value));
}

/// Rec. 601, arranged so that a grey saved as colour keeps its exact value.
template <class Number>
Number brightness(Number red, Number green, Number blue) {
  return green + constant(green, 0.299) * (red - green) + constant(green, 0.114) * (blue - green);
}

/// A log ratio that is linear in the sample.
template <class Number>
struct Line {
  Number slope;
  Number centre;
  Number bias;
  Number if_infinite;  ///< 1 if an infinite sample forces its brick, or NaN if it is missing.

  [[nodiscard]] Number at(Number sample) const {
    const Number log_ratio = slope * (sample - centre) + bias;
    return select(is_finite(sample), within_float(log_ratio), log_ratio * if_infinite);
  }
};

/// Which of `count` equal bins has the sample, with a fraction. The first and the last take whatever lies beyond them.
template <class Number>
Number bin_of(Number sample, Number low, Number high, Number count) {
  const Number bin = (sample - low) * count / (high - low);
  const Number first = constant(bin, 0);
  const Number last = count - constant(bin, 1);
  return select(first < bin, select(last < bin, last, bin), first);
}

/// What a model makes of a sample: a point on its line or, if it has a table, the entry for the sample's bin.
struct Formula {
  Line<double> line{};
  bool counts = false;  ///< A negative sample is an error.
  std::span<const float> table;
  double low = 0;
  double high = 0;
};

}  // namespace sg::pixel
