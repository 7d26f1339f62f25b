#pragma once

#include <cstdint>

#include "runtime/data_models/arguments.h"
#include "runtime/data_models/windows/placement.h"

namespace sg::templates {

using namespace windows;

/// A window's size in its own pixels. Its brick lies on pixel (columns / 2, rows / 2).
struct Shape {
  int columns = 1;
  int rows = 1;

  [[nodiscard]] int pixels() const { return columns * rows; }
  /// The lattice that starts at the first pixel of the window round a point.
  [[nodiscard]] Lattice round(const Point& brick, Lattice steps) const;
  bool operator==(const Shape&) const = default;
};

/// What patches look like where the symbol is not.
enum class NullKind : std::uint8_t { Natural, Smooth, Field, Iid };
enum class Method : std::uint8_t { Em, Pca };

/// The poses that training tries round each label: so many steps either way, of this size.
struct Search {
  struct Axis {
    int steps = 0;
    double step = 0;
    [[nodiscard]] int count() const { return (2 * steps) + 1; }
    bool operator==(const Axis&) const = default;
  };
  Axis across, down;  ///< In the window's pixels.
  Axis zoom;          ///< In the logarithm of its size.
  Axis turn;          ///< In radians.

  [[nodiscard]] int warps() const { return zoom.count() * turn.count(); }
  [[nodiscard]] int shifts() const { return across.count() * down.count(); }
  bool operator==(const Search&) const = default;
};

/// The arguments that all of a symbol's planes must share.
struct Recipe {
  Shape shape;
  int components = 1;
  NullKind null = NullKind::Natural;
  Method method = Method::Em;
  int kept_pixels = 0;
  Search search;
  bool operator==(const Recipe&) const = default;
};

/// The arguments for one plane.
struct Settings {
  explicit Settings(Arguments& arguments);

  Recipe recipe;
  Placement placement;
  double relative_pitch = 1;  ///< To the plane's scale.
  int axes = 2;
  std::optional<int> channel;
  double gain = 1;
  double bias = 0;

  /// Throws Error for an image that the window does not suit.
  void require_fit(const ImageLayout& layout) const;
};

}  // namespace sg::templates
