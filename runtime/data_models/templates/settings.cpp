#include "runtime/data_models/templates/settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "runtime/data_models/pixel_model.h"
#include "runtime/data_models/windows/sightings.h"
#include "runtime/grammar/pose.h"
#include "runtime/support/error.h"

namespace sg::templates {
namespace {

using Range = Arguments::Range;

constexpr int least_pixels = 5;
constexpr int most_pixels = 1600;
constexpr int most_components = 64;
constexpr int most_poses = 5000;
constexpr double most_enlargement = 4;

Shape shape_of(Arguments& arguments, int axes) {
  std::vector<double> size = arguments.tuple("size", Range::Count);
  if (size.empty()) {
    arguments.number("size", Range::Count);
    return {least_pixels, 1};
  }
  const double rows = axes == 1 ? 1 : size.back();
  if (std::ssize(size) <= std::max(axes, 1) && size[0] * rows >= least_pixels && size[0] * rows <= most_pixels)
    return {static_cast<int>(size[0]), static_cast<int>(rows)};
  arguments.refuse(
      "size",
      fmt::format("`size` must be {} of {} to {} pixels in all", axes == 1 ? "one length" : "a width and a height",
                  least_pixels, most_pixels),
      fmt::format("write `size = {}`, with a larger `pixel` for a larger window", axes == 1 ? "21" : "(15, 11)"));
  return {least_pixels, 1};
}

/// The index of the word that an argument names. The first is the default.
std::size_t choice_of(Arguments& arguments, std::string_view name, std::initializer_list<std::string_view> words) {
  if (!arguments.has(name)) return 0;
  const auto* found = std::ranges::find(words, arguments.word(name));
  if (found != words.end()) return found - words.begin();
  std::string list;
  for (const std::string_view word : words) list += fmt::format("{}{}", list.empty() ? "" : ", ", word);
  arguments.refuse(name, fmt::format("`{}` must be one of {}", name, list),
                   fmt::format("write `{} = {}`", name, *words.begin()));
  return 0;
}

double number_within(Arguments& arguments, std::string_view name, Range range, double otherwise, double low,
                     double high) {
  const double value = arguments.number(name, range, otherwise);
  if (value >= low && value <= high) return value;
  arguments.refuse(name, fmt::format("`{}` is {:g}", name, value),
                   fmt::format("it must be from {:g} to {:g}", low, high));
  return otherwise;
}

Search search_of(Arguments& arguments, const Shape& shape) {
  // One step moves the window's corners by about a pixel.
  const auto divide = [radius = std::hypot(shape.columns, shape.rows) / 2](double reach) {
    const int steps = static_cast<int>(std::ceil(reach * radius));
    return Search::Axis{steps, reach / std::max(steps, 1)};
  };
  const auto shift = static_cast<int>(number_within(arguments, "shift", Range::Index, 0, 0, 100));
  const double zoom = number_within(arguments, "zoom", Range::Finite, 1, 1, 4);
  const double turn = number_within(arguments, "turn", Range::Finite, 0, 0, shape.rows > 1 ? 180 : 0);
  const Search search{
      {shift, 1}, {shape.rows > 1 ? shift : 0, 1}, divide(std::log(zoom)), divide(turn * std::numbers::pi / 180)};
  const double poses = 1.0 * search.warps() * search.shifts();
  if (poses <= most_poses) return search;
  arguments.refuse(
      "shift", fmt::format("`shift`, `zoom` and `turn` give {:.0f} poses for each label", poses),
      fmt::format("at most {} are allowed; lower them, or use a smaller `size` with a larger `pixel`", most_poses));
  return {};
}

Recipe recipe_of(Arguments& arguments, int axes) {
  const Shape shape = shape_of(arguments, axes);
  const double share = number_within(arguments, "mask", Range::Finite, 1, 0.05, 1);
  return {shape,
          static_cast<int>(number_within(arguments, "components", Range::Count, 4, 1, most_components)),
          static_cast<NullKind>(choice_of(arguments, "null", {"natural", "smooth", "field", "iid"})),
          static_cast<Method>(choice_of(arguments, "method", {"em", "pca"})),
          std::max(static_cast<int>(std::lround(share * shape.pixels())), least_pixels),
          search_of(arguments, shape)};
}

/// The window spans the symbol's box, or else its scale.
double default_pitch(const Arguments& arguments, const Shape& shape) {
  const Model& model = arguments.model();
  const Symbol& symbol = model.grammar->symbols[model.planes[arguments.plane()].symbol];
  if (!symbol.box.empty()) return evaluate(model, arguments.plane(), symbol.box[0]) / shape.columns;
  const bool scaled = std::ranges::count(symbol.attributes, Attribute::Kind::Scale, &Attribute::kind) > 0;
  return scaled ? frame_of(model, arguments.plane()).scale / shape.columns : 1;
}

}  // namespace

Lattice Shape::round(const Point& brick, Lattice steps) const {
  const int left = columns / 2;
  const int top = rows / 2;
  steps.origin = brick;
  steps.origin = steps.at(-left, -top);
  return steps;
}

Settings::Settings(Arguments& arguments)
    : axes(arguments.model().planes[arguments.plane()].axes),
      channel(channel_argument(arguments)),
      gain(arguments.number("gain", Range::Finite, 1)),
      bias(arguments.number("bias", Range::Finite, 0)) {
  if (axes != 1 && axes != 2)
    arguments.refuse("", "`templates` needs a symbol with the axis x, or x and y", "change its pose, or use `filters`");
  recipe = recipe_of(arguments, axes);
  const Frame frame = frame_of(arguments.model(), arguments.plane());
  placement = {arguments.number("pixel", Range::Positive, default_pitch(arguments, recipe.shape)), frame.angle,
               frame.mirrored};
  relative_pitch = placement.pitch / frame.scale;
  mirror_symbol(arguments);
}

void Settings::require_fit(const ImageLayout& layout) const {
  if (layout.size[2] > 1) throw Error("it takes a picture or a signal, and this is a volume");
  if (axes == 1 && layout.size[1] > 1) throw Error("the symbol lacks the image's y axis");
  const double sample = axes == 1 ? layout.spacing[0] : std::sqrt(layout.spacing[0] * layout.spacing[1]);
  if (!(placement.pitch * most_enlargement >= sample))
    throw Error(
        fmt::format("a `pixel` of {:g} is less than a quarter of the image's, which is {:g}", placement.pitch, sample));
}

}  // namespace sg::templates
