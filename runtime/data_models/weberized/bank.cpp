#include "runtime/data_models/weberized/bank.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numbers>

#include "runtime/support/error.h"

namespace sg::weberized {
namespace {

using Source = Filter::Source;

constexpr std::size_t most_filters = 32;
constexpr double largest_number = 1e4;
constexpr std::string_view separators = " \t\r\n,;";

void skip_separators(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(separators), text.size()));
}

/// Takes the bracket at the start of the text, if there is one.
std::vector<double> take_numbers(std::string_view& text) {
  std::vector<double> numbers;
  if (!text.starts_with('(')) return numbers;
  text.remove_prefix(1);
  for (skip_separators(text); !text.starts_with(')'); skip_separators(text)) {
    double number = 0;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (failure != std::errc() || !(std::abs(number) <= largest_number))
      throw Error(fmt::format("expected `)` or a number within ±{:g} at \"{:.20}\"", largest_number, text));
    numbers.push_back(number + 0.0);
    text.remove_prefix(end - text.data());
  }
  text.remove_prefix(1);
  return numbers;
}

Filter edge(double degrees) {
  degrees = std::fmod(std::fmod(degrees, 180) + 180, 180);
  const auto across = static_cast<float>(std::cos(degrees * std::numbers::pi / 180) / 2);
  const auto down = static_cast<float>(std::sin(degrees * std::numbers::pi / 180) / 2);
  return {.name = fmt::format("edge({:g})", degrees),
          .taps = {{1, 0, across}, {-1, 0, -across}, {0, 1, down}, {0, -1, -down}}};
}

Filter kernel(std::string name, const std::vector<double>& weights) {
  int reach = 0;
  const auto side = [&] { return (2 * reach) + 1; };
  while (reach < kernel_reach && side() * side() < std::ssize(weights)) reach++;
  if (side() * side() != std::ssize(weights))
    throw Error(fmt::format("a kernel has 1, 9, 25, 49 or 81 weights, row by row, not {}", weights.size()));
  Filter filter{std::move(name)};
  for (int i = 0; i < std::ssize(weights); i++)
    if (weights[i] != 0)
      filter.taps.push_back({(i % side()) - reach, (i / side()) - reach, static_cast<float>(weights[i])});
  if (filter.taps.empty()) throw Error("a kernel needs a weight that is not 0");
  return filter;
}

void add(Bank& bank, std::string_view name, const std::vector<double>& numbers) {
  const bool bare = numbers.empty();
  const bool whole = numbers.size() == 1 && numbers[0] >= 0 && numbers[0] == std::floor(numbers[0]);
  if (name == "standard" && bare) {
    add(bank, "edges", {6});
    for (const char* other : {"laplacian", "grey", "colour"}) add(bank, other, {});
  } else if (name == "edges" && whole && numbers[0] >= 1 && numbers[0] <= most_filters) {
    for (int i = 0; i < numbers[0]; i++) bank.push_back(edge(180 * i / numbers[0]));
  } else if (name == "edge" && numbers.size() == 1) {
    bank.push_back(edge(numbers[0]));
  } else if (name == "laplacian" && bare) {
    bank.push_back(kernel("laplacian", {0, 1, 0, 1, -4, 1, 0, 1, 0}));
  } else if (name == "lines" && bare) {
    bank.insert(
        bank.end(),
        {kernel("line(0)", {0, 0, 0, 1, -2, 1, 0, 0, 0}), kernel("line(45)", {0.5, 0, 0, 0, -1, 0, 0, 0, 0.5}),
         kernel("line(90)", {0, 1, 0, 0, -2, 0, 0, 1, 0}), kernel("line(135)", {0, 0, 0.5, 0, -1, 0, 0.5, 0, 0})});
  } else if (name == "kernel") {
    bank.push_back(kernel(fmt::format("kernel({:g})", fmt::join(numbers, " ")), numbers));
  } else if (name == "grey" && bare) {
    bank.push_back({"grey"});
  } else if (name == "colour" && bare) {
    bank.insert(bank.end(), {{"red_green", Source::RedGreen}, {"blue_yellow", Source::BlueYellow}});
  } else if (name == "channel" && whole) {
    bank.push_back({fmt::format("channel({:g})", numbers[0]), Source::Channel, static_cast<int>(numbers[0])});
  } else {
    throw Error(
        fmt::format("there is no filter `{:.40}{}`", name, bare ? "" : fmt::format("({:g})", fmt::join(numbers, " "))));
  }
}

Bank parse(std::string_view text) {
  Bank bank;
  for (skip_separators(text); !text.empty(); skip_separators(text)) {
    const std::string_view name = text.substr(0, std::min(text.find_first_of(separators), text.find('(')));
    text.remove_prefix(name.size());
    add(bank, name, take_numbers(text));
    std::ranges::sort(bank, {}, &Filter::name);
    bank.erase(std::ranges::unique(bank, {}, &Filter::name).begin(), bank.end());
    if (bank.size() > most_filters) throw Error(fmt::format("there are more than {}", most_filters));
  }
  if (bank.empty()) throw Error("it must be a list of names in quotes");
  return bank;
}

}  // namespace

Bank bank_of(Arguments& arguments) try {
  return parse(arguments.has("filters") ? arguments.word("filters") : "standard");
} catch (const Error& error) {
  arguments.refuse(
      "filters", fmt::format("in `filters`, {}", error.what()),
      "list some of standard, edges(COUNT), edge(DEGREES), lines, laplacian, grey, colour, kernel(WEIGHTS) and "
      "channel(INDEX), as in `filters = \"edges(8), grey\"`");
  return parse("grey");
}

std::vector<std::string> names_of(const Bank& bank) {
  std::vector<std::string> names;
  for (const Filter& filter : bank) names.push_back(filter.name);
  return names;
}

bool reads_channels(const Bank& bank) { return std::ranges::count(bank, Source::Channel, &Filter::source) > 0; }

}  // namespace sg::weberized
