#include "runtime/grammar/pose.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sg {
namespace {

Vector3 unit(const Vector3& v) {
  const double length = std::sqrt(dot(v, v));
  return {v[0] / length, v[1] / length, v[2] / length};
}

Vector3 cross(const Vector3& a, const Vector3& b) {
  return {(a[1] * b[2]) - (a[2] * b[1]), (a[2] * b[0]) - (a[0] * b[2]), (a[0] * b[1]) - (a[1] * b[0])};
}

/// Turns `from` towards `to`. Quarter turns are exact, so that their stencils can be shared.
void turn(Vector3& from, Vector3& to, double angle) {
  const auto exact = [](double value) { return std::abs(value) < 1e-12 ? 0.0 : value; };
  const double cosine = exact(std::cos(angle));
  const double sine = exact(std::sin(angle));
  for (int i = 0; i < 3; i++) {
    const double turned = (cosine * from[i]) + (sine * to[i]);
    to[i] = (cosine * to[i]) - (sine * from[i]);
    from[i] = turned;
  }
}

}  // namespace

Vector3 Frame::to_image(const Vector3& offset) const {
  Vector3 result{};
  for (int axis = 0; axis < 3; axis++)
    for (int i = 0; i < 3; i++) result[i] += scale * offset[axis] * axes[axis][i];
  return result;
}

Frame frame_of(const Model& model, int plane) {
  const Plane& pose = model.planes[plane];
  const auto& attributes = model.grammar->symbols[pose.symbol].attributes;
  Frame frame;
  std::optional<Vector3> direction;
  for (int i = static_cast<int>(attributes.size()) - 1; i >= 0; i--) {
    const auto count = static_cast<int>(model.symbols[pose.symbol].values[i].size());
    const double value = attribute_value(model, plane, i);
    if (attributes[i].kind == Attribute::Kind::Scale) frame.scale = value;
    if (attributes[i].kind == Attribute::Kind::Angle) frame.angle = 2 * std::numbers::pi * value / count;
    if (attributes[i].kind == Attribute::Kind::Mirror) frame.mirrored = value != 0;
    if (attributes[i].kind == Attribute::Kind::Direction) direction = direction_vector(count, pose.values[i]);
  }
  auto& [x, y, z] = frame.axes;
  if (direction) {
    x = *direction;
    if (std::hypot(x[0], x[1]) > 1e-9) y = unit(cross(z, x));
    z = cross(x, y);
    turn(y, z, frame.angle);
  } else {
    turn(x, y, frame.angle);
  }
  if (frame.mirrored) x = {-x[0], -x[1], -x[2]};
  return frame;
}

Vector3 direction_vector(int count, int index) {
  if (count == 6) {
    Vector3 axis{};
    axis[index / 2] = index % 2 == 0 ? 1 : -1;
    return axis;
  }
  if (count == 26) {
    const int cell = index < 13 ? index : index + 1;  // Of a 3×3×3 block, skipping its centre.
    const Offset at{cell % 3, cell / 3 % 3, cell / 9};
    return unit({at[0] - 1.0, at[1] - 1.0, at[2] - 1.0});
  }
  const double z = 1 - ((2.0 * index + 1) / count);
  const double radius = std::sqrt(1 - (z * z));
  const double longitude = index * 2 * std::numbers::pi * (2 - std::numbers::phi);
  return {radius * std::cos(longitude), radius * std::sin(longitude), z};
}

int plane_with(const Model& model, int symbol, std::span<const int> values) {
  const SymbolPlanes& planes = model.symbols[symbol];
  int index = 0;
  for (std::size_t i = 0; i < values.size(); i++) index = index * static_cast<int>(planes.values[i].size()) + values[i];
  return planes.first + index;
}

double attribute_value(const Model& model, int plane, int attribute) {
  const Plane& pose = model.planes[plane];
  return model.symbols[pose.symbol].values[attribute][pose.values[attribute]];
}

double size_index(const Model& model, const Attribute& scale, double pixels) {
  const double smallest = evaluate(model, -1, scale.arguments[0]);
  return evaluate(model, -1, scale.arguments[2]) * std::log2(std::max(pixels / smallest, 1e-300));
}

std::optional<int> find_symbol(const Grammar& grammar, std::string_view name) {
  const auto found = std::ranges::find(grammar.symbols, name, &Symbol::name);
  if (found == grammar.symbols.end()) return std::nullopt;
  return static_cast<int>(found - grammar.symbols.begin());
}

std::string describe_attributes(const Model& model, int plane) {
  std::string text;
  int index = 0;
  for (const Attribute& attribute : model.grammar->symbols[model.planes[plane].symbol].attributes) {
    const double value = attribute_value(model, plane, index++);
    text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", attribute.name,
                        attribute.kind == Attribute::Kind::Named ? model.grammar->names[static_cast<int>(value)]
                                                                 : fmt::format("{:g}", value));
  }
  return text;
}

}  // namespace sg
