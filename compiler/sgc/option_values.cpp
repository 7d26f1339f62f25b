#include "compiler/sgc/option_values.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "runtime/grammar/typeset.h"
#include "runtime/io/file.h"

namespace sgc {
namespace {

[[noreturn]] void refuse(std::string_view option, std::string_view text, std::string_view wanted) {
  throw UsageError(fmt::format("{} takes {}, not '{}'", option, wanted, text));
}

template <class Number>
std::optional<Number> whole_text_as(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

/// One to three positive numbers, or nothing.
template <class Number>
std::vector<Number> one_for_each_axis(std::string_view text, std::string_view separators) {
  std::vector<Number> values;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
    const std::optional<Number> value = whole_text_as<Number>(text.substr(start, end - start));
    if (!value || *value <= 0 || values.size() == 3) return {};
    values.push_back(*value);
    start = end + 1;
  }
  return values;
}

/// NAME and VALUE of NAME=VALUE; an empty name if either is missing.
std::pair<std::string, std::string_view> split_assignment(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos || equals + 1 == text.size()) return {};
  return {std::string(text.substr(0, equals)), text.substr(equals + 1)};
}

}  // namespace

std::vector<int> parse_size(std::string_view text) {
  std::vector<int> size = one_for_each_axis<int>(text, "xX");
  if (size.empty()) refuse("--size", text, "W, WxH or WxHxD in whole numbers from 1, such as 640x480");
  return size;
}

std::vector<double> parse_spacing(std::string_view text) {
  std::vector<double> spacing = one_for_each_axis<double>(text, ",");
  if (spacing.empty()) refuse("--spacing", text, "a number above 0, or one for each axis, such as 0.1,0.1,0.4");
  return spacing;
}

double parse_memory(std::string_view text) {
  const std::string lower = sg::lower_case(text);
  const std::size_t unit_at = lower.find_last_of("0123456789") + 1;
  const std::optional<double> amount = whole_text_as<double>(std::string_view(lower).substr(0, unit_at));
  const std::string_view unit =
      std::string_view(lower).substr(std::min(lower.find_first_not_of(' ', unit_at), lower.size()));
  constexpr double most = 0x1p62;
  double bytes = amount.value_or(0);
  for (const std::string prefix : {"", "k", "m", "g", "t"}) {
    if (bytes >= 1 && (unit == prefix || unit == prefix + "b" || unit == prefix + "ib")) return std::min(bytes, most);
    bytes *= 1024;
  }
  refuse("--memory", text, "a size such as 500M or 2G");
}

std::uint64_t parse_seed(std::string_view text) {
  const auto seed = whole_text_as<std::uint64_t>(text);
  if (!seed) refuse("--seed", text, "a whole number from 0");
  return *seed;
}

std::pair<std::string, double> parse_setting(std::string_view text) {
  const auto [name, number] = split_assignment(text);
  const std::optional<double> value = whole_text_as<double>(sg::with_plain_signs(number));
  if (name.empty() || !value) refuse("--set", text, "NAME=NUMBER");
  return {name, *value};
}

InputOptions::EvidenceFile parse_evidence(std::string_view text) {
  const auto [symbol, path] = split_assignment(text);
  if (symbol.empty()) refuse("--evidence", text, "SYMBOL=FILE");
  return {symbol, path};
}

std::pair<std::string, std::filesystem::path> parse_mask(std::string_view text) {
  const auto [symbol, path] = split_assignment(text);
  if (symbol.empty()) refuse("--mask", text, "SYMBOL=DIR");
  return {symbol, path};
}

std::pair<std::string, std::string> parse_rename(std::string_view text) {
  const std::size_t equals = text.rfind('=');
  if (equals == std::string_view::npos || equals == 0) refuse("--rename", text, "NAME=SYMBOL, or NAME= to drop a name");
  return {std::string(text.substr(0, equals)), std::string(text.substr(equals + 1))};
}

double parse_fraction(std::string_view option, std::string_view text) {
  const std::optional<double> value = whole_text_as<double>(text);
  if (!value || *value < 0 || *value > 1) refuse(option, text, "a number from 0 to 1");
  return *value;
}

double parse_distance(std::string_view option, std::string_view text) {
  const std::optional<double> value = whole_text_as<double>(text);
  if (!value || *value < 0) refuse(option, text, "a number from 0");
  return *value;
}

int parse_count(std::string_view option, std::string_view text, int least) {
  const std::optional<int> value = whole_text_as<int>(text);
  if (!value || *value < least) refuse(option, text, fmt::format("a whole number from {}", least));
  return *value;
}

}  // namespace sgc
