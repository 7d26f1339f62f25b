#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "runtime/grammar/pose.h"
#include "runtime/grammar/typeset.h"
#include "runtime/scenes/region.h"

namespace sg {
namespace {

using Kind = Attribute::Kind;
constexpr auto none = std::string_view::npos;
constexpr std::string_view axis_names = "xyz";

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

template <class Items, class Name>
std::string listed(const Items& items, const Name& name_of) {
  std::string text;
  for (const auto& item : items) text.append(text.empty() ? "" : ", ").append(name_of(item));
  return text.empty() ? "none" : text;
}

class RegionReader {
 public:
  RegionReader(const Model& model, std::string_view text) : model_(&model) {
    region_.text = trimmed(with_plain_signs(text));
  }

  Region read() {
    const std::string_view text = region_.text;
    const std::size_t open = text.find('(');
    read_symbol(trimmed(text.substr(0, open)));
    if (open != none) {
      if (text.find(')') != text.size() - 1) fail("it should end with its only closing bracket");
      const std::string_view arguments = trimmed(text.substr(open + 1, text.size() - open - 2));
      for (std::size_t start = 0; !arguments.empty() && start <= arguments.size();) {
        const std::size_t end = std::min(arguments.find(',', start), arguments.size());
        read_argument(arguments.substr(start, end - start));
        start = end + 1;
      }
    }
    const SymbolPlanes& planes = model_->symbols[region_.symbol];
    for (int plane = planes.first; plane < planes.first + planes.count; plane++) {
      const auto fits = [&](const auto& entry) { return entry.second[model_->planes[plane].values[entry.first]]; };
      if (std::ranges::all_of(wanted_, fits)) region_.planes.push_back(plane);
    }
    return region_;
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw Error(fmt::format("cannot read '{}': {}", region_.text, cause));
  }

  [[nodiscard]] const Symbol& symbol() const { return model_->grammar->symbols[region_.symbol]; }

  void read_symbol(std::string_view name) {
    if (name.empty() || name.find_first_of("!,=) ") != none) fail("expected a symbol and its pose, as in A(3, 4..6)");
    const std::optional<int> found = find_symbol(*model_->grammar, name);
    if (!found)
      fail(fmt::format("the grammar has no symbol {} (it has {})", name,
                       listed(model_->grammar->symbols, [](const Symbol& each) { return each.name; })));
    region_.symbol = *found;
  }

  void read_argument(std::string_view argument) {
    const std::size_t equals = argument.find('=');
    const std::string_view value = trimmed(equals == none ? argument : argument.substr(equals + 1));
    if (equals == none && unnamed_ == symbol().axes)
      fail(fmt::format("{} takes {} coordinates, and an attribute needs its name, as in `name = value`", symbol().name,
                       symbol().axes));
    const std::string_view name =
        equals == none ? axis_names.substr(unnamed_++, 1) : trimmed(argument.substr(0, equals));
    if (value.empty()) fail(fmt::format("{} has no value", name));

    const std::size_t axis = name.size() == 1 ? axis_names.substr(0, symbol().axes).find(name) : none;
    if (axis != none) {
      if (region_.position[axis]) fail(fmt::format("{} is given twice", name));
      region_.position[axis] = interval(value, [&](std::string_view end) { return number(end); });
      return;
    }
    const auto attribute = std::ranges::find(symbol().attributes, name, &Attribute::name);
    if (attribute == symbol().attributes.end())
      fail(fmt::format("{} has no attribute {} (it has {})", symbol().name, name,
                       listed(symbol().attributes, [](const Attribute& each) { return each.name; })));
    const auto index = static_cast<int>(attribute - symbol().attributes.begin());
    if (!wanted_.emplace(index, wanted_values(index, value)).second) fail(fmt::format("{} is given twice", name));
  }

  [[nodiscard]] double number(std::string_view text) const {
    const std::string_view digits = text.substr(text.starts_with('+') ? 1 : 0);
    double value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error != std::errc{} || end != digits.data() + digits.size() || !std::isfinite(value))
      fail(fmt::format("expected a number or a range such as 4..6, not '{}'", text));
    return value;
  }

  template <class ReadEnd>
  [[nodiscard]] Region::Interval interval(std::string_view text, const ReadEnd& read_end) const {
    const std::size_t dots = text.find("..");
    const double low = read_end(trimmed(text.substr(0, dots)));
    const double high = dots == none ? low : read_end(trimmed(text.substr(dots + 2)));
    if (low > high) fail(fmt::format("the range {} ends before it starts", text));
    return {low, high};
  }

  /// The index of a value among an attribute's; it may lie outside them.
  [[nodiscard]] double index_of(const Attribute& attribute, std::span<const double> values,
                                std::string_view text) const {
    const auto count = static_cast<double>(values.size());
    if (attribute.kind == Kind::Scale) return round_to_grid(size_index(*model_, attribute, number(text)));
    if (attribute.kind == Kind::Named) {
      const auto name_of = [&](int name) { return model_->grammar->names[name]; };
      const auto found = std::ranges::find(attribute.names, text, name_of);
      if (found == attribute.names.end())
        fail(fmt::format("{} cannot be {} (it has {})", attribute.name, text, listed(attribute.names, name_of)));
      return static_cast<double>(found - attribute.names.begin());
    }
    if (attribute.kind == Kind::Angle && text.ends_with("deg"))
      return round_to_grid(std::fmod(number(trimmed(text.substr(0, text.size() - 3))), 720) * count / 360);
    const double value = number(text);
    if (value != std::round(value)) fail(fmt::format("{} takes whole numbers, not {}", attribute.name, text));
    if (attribute.kind == Kind::Angle && std::abs(value) >= count)
      fail(fmt::format("{} counts steps from 0 to {}; for degrees write {}deg", attribute.name, count - 1, text));
    return value - values.front();
  }

  [[nodiscard]] std::vector<bool> wanted_values(int index, std::string_view text) const {
    const Attribute& attribute = symbol().attributes[index];
    const std::vector<double>& values = model_->symbols[region_.symbol].values[index];
    const auto count = static_cast<int>(values.size());
    auto [low, high] = interval(text, [&](std::string_view end) { return index_of(attribute, values, end); });
    if (attribute.kind != Kind::Angle) {
      if (high < 0 || low >= count)
        fail(fmt::format("{} runs from {:g} to {:g}", attribute.name, values.front(), values.back()));
      low = std::max(low, 0.0);
      high = std::min(high, count - 1.0);
    }
    std::vector<bool> wanted(count);
    for (auto i = static_cast<int>(low); i <= static_cast<int>(high); i++) wanted[((i % count) + count) % count] = true;
    return wanted;
  }

  const Model* model_;
  Region region_;
  int unnamed_ = 0;
  std::map<int, std::vector<bool>> wanted_;  ///< By attribute.
};

}  // namespace

Region parse_region(const Model& model, std::string_view text) { return RegionReader(model, text).read(); }

Given parse_given(const Model& model, std::string_view text) {
  const std::string plain = with_plain_signs(text);
  text = trimmed(plain);
  const bool off = text.starts_with('!');
  return {parse_region(model, text.substr(off ? 1 : 0)), !off};
}

}  // namespace sg
