#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "tests/oracle/generator/geometry.h"
#include "tests/oracle/generator/writer.h"

namespace sg::oracle {
namespace {

using Spread = std::map<int, double>;

Spread uniform(int low, int high) {
  Spread spread;
  for (int level = low; level <= high; level++) spread[level] = 1.0 / (high - low + 1);
  return spread;
}

Spread normalised(Spread spread) {
  double total = 0;
  for (const auto& [level, weight] : spread) total += weight;
  for (auto& [level, weight] : spread) weight /= total;
  return spread;
}

Spread normal(double mean, double sigma) {
  Spread spread;
  for (int level = -50; level <= 50; level++)
    if (const double z = (level - mean) / sigma; std::abs(z) <= 3 + slack) spread[level] = std::exp(-z * z / 2);
  return normalised(spread);
}

Value fixed(std::string text, const Spread& spread) {
  return {std::move(text), [spread](const Levels&) { return spread; }};
}

Value of_parent(std::string text, Kind kind, const std::function<int(int)>& level) {
  return {std::move(text), [=](const Levels& at) { return Spread{{level(at.at(kind)), 1}}; }};
}

Value remap(std::string text, const Value& value, const std::function<int(int, const Levels&)>& move) {
  return {std::move(text), [=](const Levels& at) {
            Spread moved;
            for (const auto& [level, probability] : value.at(at)) moved[move(level, at)] += probability;
            return moved;
          }};
}

Value draw_choice(Dice& dice, const std::function<Value()>& draw_option) {
  std::vector<std::pair<Value, double>> options;
  std::vector<std::string> texts;
  for (const double share : dice.shares(dice.between(2, 3))) {
    options.emplace_back(draw_option(), share);
    texts.push_back(fmt::format("{}: {}", options.back().first.text, share));
  }
  return {fmt::format("choice({})", fmt::join(texts, ", ")), [options](const Levels& at) {
            Spread mixed;
            for (const auto& [option, share] : options)
              for (const auto& [level, probability] : option.at(at)) mixed[level] += share * probability;
            return mixed;
          }};
}

/// One level in the range, written as a user would.
Value draw_constant(Writer& writer, Kind kind, const LevelRange& range) {
  const int level = writer.dice.between(range.low, range.high);
  std::string text = fmt::format("{}", level);
  if (kind == Kind::Named) text = value_name(level);
  if (kind == Kind::Scale) text = fmt::format("{:.3f}", writer.palette.pixels(level) * 1.02);
  if (kind == Kind::Angle && writer.dice.chance(0.5))
    text = fmt::format("{}deg", level * 360 / writer.palette.angles + 5);
  return fixed(text, {{level, 1}});
}

/// One level that depends on the parent's.
Value draw_relative(Writer& writer, Kind kind) {
  Dice& dice = writer.dice;
  const char* name = attribute_name(kind);
  if (kind == Kind::Named || kind == Kind::Direction) return of_parent(name, kind, std::identity{});
  if (kind == Kind::Mirror) return of_parent("1 - side", kind, [](int own) { return 1 - own; });
  if (dice.chance(0.3)) {
    if (kind == Kind::Integer) return of_parent("2 * k - 1", kind, [](int own) { return 2 * own - 1; });
    if (kind == Kind::Scale) {
      const int octaves = dice.pick({-1, 1});
      return of_parent(octaves < 0 ? "s / 2" : "s * 1.98", kind,
                       [by = octaves * writer.palette.per_octave](int own) { return own + by; });
    }
    const int degrees = dice.pick({35, 80, 170});
    const auto by = static_cast<int>(std::lround(degrees / 360.0 * writer.palette.angles));
    return of_parent(fmt::format("t + {}deg", degrees), kind, [by](int own) { return own + by; });
  }
  const int by = dice.pick({-2, -1, -1, 1, 1});
  return of_parent(fmt::format("{} {} {}", name, by < 0 ? '-' : '+', std::abs(by)), kind,
                   [by](int own) { return own + by; });
}

/// A random number of steps.
Value draw_steps(Dice& dice) {
  if (dice.chance(0.4))
    return draw_choice(dice, [&] {
      const int by = dice.between(-1, 2);
      return fixed(fmt::format("{}", by), {{by, 1}});
    });
  if (dice.chance(0.5)) {
    const int low = dice.between(-1, 0);
    return fixed(fmt::format("uniform({}..1)", low), uniform(low, 1));
  }
  const double mean = dice.pick({0.0, 0.0, 0.3, 1.0});
  const double sigma = dice.pick({0.25, 0.4, 0.7});
  return fixed(fmt::format("normal({}, {})", mean, sigma), normal(mean, sigma));
}

Value draw_near(Writer& writer) {
  const int degrees = writer.dice.pick({10, 65, 100});
  return {fmt::format("near(d, {}deg)", degrees), [degrees, count = writer.palette.directions](const Levels& at) {
            const Vector3 own = direction_vector(count, at.at(Kind::Direction));
            Spread spread;
            for (int level = 0; level < count; level++) {
              if (dot(own, direction_vector(count, level)) >= std::cos(degrees * std::numbers::pi / 180))
                spread[level] = 1;
            }
            return normalised(spread);
          }};
}

Value draw_spread(Writer& writer, Kind kind, const LevelRange& range, bool inheritable) {
  Dice& dice = writer.dice;
  if (dice.chance(0.25)) return fixed("any", uniform(range.low, range.high));
  if (inheritable && kind == Kind::Direction) return draw_near(writer);
  const bool counts = kind == Kind::Angle || kind == Kind::Integer;
  if (inheritable && (counts || kind == Kind::Scale) && dice.chance(0.7)) {
    const Value steps = draw_steps(dice);
    return remap(fmt::format("{} + {}", attribute_name(kind), steps.text), steps,
                 [kind](int by, const Levels& at) { return at.at(kind) + by; });
  }
  if (counts && dice.chance(0.4)) return draw_steps(dice);
  return draw_choice(dice, [&] {
    return inheritable && dice.chance(0.5) ? draw_relative(writer, kind) : draw_constant(writer, kind, range);
  });
}

}  // namespace

Value draw_value(Writer& writer, const SymbolSketch& parent, Kind kind, const LevelRange& range, bool may_spread) {
  Dice& dice = writer.dice;
  const bool inheritable = parent.has(kind);
  if (inheritable && dice.chance(0.4)) return of_parent("", kind, std::identity{});
  const Value value = may_spread && dice.chance(0.5)    ? draw_spread(writer, kind, range, inheritable)
                      : inheritable && dice.chance(0.7) ? draw_relative(writer, kind)
                                                        : draw_constant(writer, kind, range);
  if (kind == Kind::Angle)
    return remap(value.text, value,
                 [count = writer.palette.angles](int level, const Levels&) { return (level % count + count) % count; });
  if ((kind == Kind::Integer || kind == Kind::Scale) && value.text != "any" && dice.chance(0.35))
    return remap("clamp(" + value.text + ")", value,
                 [range](int level, const Levels&) { return std::clamp(level, range.low, range.high); });
  return value;
}

}  // namespace sg::oracle
