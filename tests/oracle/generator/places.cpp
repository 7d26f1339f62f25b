#include <fmt/format.h>

#include "tests/oracle/generator/writer.h"

namespace sg::oracle {
namespace {

using Numbers = std::vector<Number>;

std::string tuple_text(const Numbers& numbers) {
  std::vector<std::string> texts;
  for (const Number& number : numbers) texts.push_back(number.text);
  return fmt::format("({})", fmt::join(texts, ", "));
}

/// Mostly neighbours; also halves, which test the rounding, and offsets longer than a tile.
Numbers draw_offset(Writer& writer, const SymbolSketch& parent, int axes) {
  Dice& dice = writer.dice;
  Numbers offset;
  for (int axis = 0; axis < axes; axis++) {
    if (parent.has(Kind::Integer) && dice.chance(0.15)) {
      offset.push_back({"k", [](const Levels& at) { return at.at(Kind::Integer); }});
      continue;
    }
    const double value = dice.chance(0.06)  ? dice.between(-24, 24)
                         : dice.chance(0.2) ? dice.pick({-2.5, -1.5, -0.5, 0.3, 0.5, 1.7, 2.0, 3.0})
                                            : dice.pick({-1, 0, 0, 1, 1});
    offset.push_back(draw_varying(writer, parent, value));
  }
  return offset;
}

PlaceSketch draw_choice(Writer& writer, const SymbolSketch& parent, int axes) {
  PlaceSketch place{.kind = Place::Kind::Choice, .numbers = writer.dice.shares(writer.dice.between(2, 4))};
  std::vector<std::string> texts;
  for (const double share : place.numbers) {
    place.vectors.push_back(draw_offset(writer, parent, axes));
    texts.push_back(fmt::format("{}: {}", tuple_text(place.vectors.back()), share));
  }
  place.text = fmt::format("choice({})", fmt::join(texts, ", "));
  return place;
}

PlaceSketch draw_normal(Writer& writer, const SymbolSketch& parent, int axes, bool wide) {
  Dice& dice = writer.dice;
  const auto draw_sigma = [&] {
    const double wide_sigma = axes == 1 ? dice.pick({3, 8}) : dice.pick({0.8, 1.0, 1.5, 2.4});
    return draw_number(writer, wide ? wide_sigma : dice.pick({0.05, 0.2, 0.3, 0.4, 0.5}));
  };
  const Numbers mean = draw_offset(writer, parent, axes);
  Numbers sigma(axes, draw_sigma());
  const bool round = axes == 1 || dice.chance(0.6);
  for (int axis = 1; axis < axes && !round; axis++) sigma[axis] = draw_sigma();
  return {fmt::format("normal({}, {})", tuple_text(mean), round ? sigma[0].text : tuple_text(sigma)),
          Place::Kind::Normal,
          {mean, sigma}};
}

PlaceSketch draw_box(Writer& writer, const SymbolSketch& parent, int axes, Place::Kind kind, bool wide) {
  Dice& dice = writer.dice;
  PlaceSketch place{.kind = kind, .vectors = {{}, {}}};
  std::vector<std::string> texts;
  for (int axis = 0; axis < axes; axis++) {
    if (parent.has(Kind::Integer) && dice.chance(0.2)) {
      place.vectors[0].push_back({"-abs(k)/2", [](const Levels& at) { return -std::abs(at.at(Kind::Integer)) / 2.0; }});
      place.vectors[1].push_back({"abs(k)/2", [](const Levels& at) { return std::abs(at.at(Kind::Integer)) / 2.0; }});
    } else {
      const double low = wide ? dice.between(-6, -2) : dice.pick({-1.0, -1.0, -0.5, 0.0, 0.125, 1.0});
      const double width = wide ? dice.between(4, axes == 1 ? 60 : 10) : dice.pick({0.0, 0.25, 1.0, 1.0, 2.0});
      place.vectors[0].push_back(draw_number(writer, low));
      place.vectors[1].push_back(draw_number(writer, low + width));
    }
    texts.push_back(place.vectors[0].back().text + ".." + place.vectors[1].back().text);
  }
  place.text = fmt::format("{}({})", kind == Place::Kind::Uniform ? "uniform" : "each", fmt::join(texts, ", "));
  return place;
}

}  // namespace

PlaceSketch draw_place(Writer& writer, const SymbolSketch& parent, const SymbolSketch& child, bool may_spread) {
  Dice& dice = writer.dice;
  const int axes = child.axes;
  if (axes > 0 && may_spread && dice.chance(parent.axes == 0 ? 0.5 : 0.04)) return {"anywhere", Place::Kind::Anywhere};
  // The language does not say what a turn means to a child that lacks the axes for it.
  const int needed = parent.has(Kind::Direction) ? 3 : parent.has(Kind::Angle) ? 2 : 1;
  if (axes < needed || dice.chance(0.15)) return {.vectors = {Numbers(axes, literal(0))}};
  if (!may_spread || dice.chance(0.35)) {
    const Numbers offset = draw_offset(writer, parent, axes);
    return {tuple_text(offset), Place::Kind::Fixed, {offset}};
  }
  if (dice.chance(0.3)) return draw_choice(writer, parent, axes);
  if (dice.chance(0.4)) return draw_normal(writer, parent, axes, dice.chance(0.4));
  if (dice.chance(0.5)) return draw_box(writer, parent, axes, Place::Kind::Uniform, dice.chance(0.4));
  if (dice.chance(0.6)) return draw_box(writer, parent, axes, Place::Kind::EachBox, false);
  const double radius = dice.pick({0.4, 1.0, 1.0, 1.5});
  return {fmt::format("each(radius = {})", radius), Place::Kind::EachRadius, {}, {radius}};
}

}  // namespace sg::oracle
