#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

namespace sg {

/// A box of samples or of grid points: x, y, z from `low` up to, but without, `high`. Its arrays are [z, y, x].
struct Area {
  using Point = std::array<int, 3>;
  Point low{};
  Point high{};

  bool operator==(const Area&) const = default;
  [[nodiscard]] int length(int axis) const { return std::max(high[axis] - low[axis], 0); }
  [[nodiscard]] Point size() const { return {length(0), length(1), length(2)}; }
  [[nodiscard]] std::int64_t count() const { return std::int64_t{length(0)} * length(1) * length(2); }
  [[nodiscard]] bool empty() const { return count() == 0; }
  [[nodiscard]] std::int64_t index(const Point& at) const {
    return (((std::int64_t{at[2] - low[2]} * length(1)) + (at[1] - low[1])) * length(0)) + (at[0] - low[0]);
  }

  /// What both hold.
  Area operator&(Area other) const {
    for (int axis = 0; axis < 3; axis++) {
      other.low[axis] = std::max(low[axis], other.low[axis]);
      other.high[axis] = std::min(high[axis], other.high[axis]);
    }
    return other;
  }

  /// Calls visit(first point) for each row along x, in order.
  void for_each_row(const auto& visit) const {
    for (int z = low[2]; z < high[2] && !empty(); z++)
      for (int y = low[1]; y < high[1]; y++) visit(Point{low[0], y, z});
  }

  /// Calls visit(part) for the parts of at most this size, in order.
  void for_each_part(const Point& most, const auto& visit) const {
    const auto end = [&](int axis, int start) { return start + std::min(most[axis], high[axis] - start); };
    for (int z = low[2]; z < high[2]; z = end(2, z))
      for (int y = low[1]; y < high[1]; y = end(1, y))
        for (int x = low[0]; x < high[0]; x = end(0, x)) visit(Area{{x, y, z}, {end(0, x), end(1, y), end(2, z)}});
  }
};

/// Copies the values where two areas meet.
inline void copy_common(const Area& from_area, std::span<const float> from, const Area& to_area, std::span<float> to) {
  const Area common = from_area & to_area;
  common.for_each_row([&](const Area::Point& at) {
    std::copy_n(&from[from_area.index(at)], common.length(0), &to[to_area.index(at)]);
  });
}

}  // namespace sg
