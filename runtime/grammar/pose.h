#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "runtime/grammar/model.h"

namespace sg {

using Vector3 = std::array<double, 3>;

inline double dot(const Vector3& a, const Vector3& b) { return (a[0] * b[0]) + (a[1] * b[1]) + (a[2] * b[2]); }

/// How a brick's own coordinates lie in the image. It comes from the first attribute of each kind: x is reflected,
/// then the frame is turned and scaled. Beside a direction, an angle rolls the frame about that direction.
struct Frame {
  double scale = 1;
  double angle = 0;  ///< Radians, from +x towards +y.
  bool mirrored = false;
  std::array<Vector3, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};  ///< The frame's x, y and z as unit vectors.

  /// An offset in the frame, in the grammar's units.
  [[nodiscard]] Vector3 to_image(const Vector3& offset) const;
};

Frame frame_of(const Model& model, int plane);

/// A unit vector of `direction(count)`: the axes for 6, a voxel's neighbours for 26, and otherwise a Fibonacci spiral.
Vector3 direction_vector(int count, int index);

/// The plane of a symbol with these indices into its attributes' values.
int plane_with(const Model& model, int symbol, std::span<const int> values);

/// The value of one of a plane's attributes, as expressions read it.
double attribute_value(const Model& model, int plane, int attribute);

/// The real-valued index of a size in pixels among a scale's values.
double size_index(const Model& model, const Attribute& scale, double pixels);

std::optional<int> find_symbol(const Grammar& grammar, std::string_view name);

/// Such as "t = 3, kind = hat"; empty for a symbol without attributes.
std::string describe_attributes(const Model& model, int plane);

}  // namespace sg
