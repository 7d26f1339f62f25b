#include "runtime/io/csv_signal.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <span>

#include "runtime/io/csv.h"
#include "runtime/io/file.h"

namespace sg {
namespace {

using Rows = std::span<const Table::Row>;

std::string_view cell_of(const Table::Row& row, std::size_t column) {
  return column < row.cells.size() ? std::string_view(row.cells[column]) : "";
}

bool is_missing(std::string_view cell) {
  constexpr std::array<std::string_view, 6> words{"", "nan", "na", "n/a", "#n/a", "null"};
  return cell.size() <= 4 && std::ranges::count(words, lower_case(cell)) > 0;
}

/// The number in a cell, with its digits perhaps grouped in threes.
std::optional<float> parse_number(std::string_view cell, char decimal) {
  std::string text(cell);
  using Spelling = std::pair<std::string_view, std::string_view>;
  for (const auto& [typeset, plain] : {Spelling{"\u2212", "-"}, Spelling{"\u00A0", " "}, Spelling{"\u202F", " "}})
    for (std::size_t at = 0; (at = text.find(typeset, at)) != std::string::npos;)
      text.replace(at, typeset.size(), plain);
  text.erase(text.find_last_not_of(' ') + 1).erase(0, text.find_first_not_of(" +"));

  const char* marks = decimal == '.' ? ", '" : ". '";
  const std::size_t first_digit = text.starts_with('-') ? 1 : 0;
  std::size_t end = std::min({text.find(decimal), text.find_first_of("eE"), text.size()});
  for (; end > first_digit + 4 && std::string_view(marks).find(text[end - 4]) != std::string_view::npos; end -= 4) {
    const bool leads = text.find_first_of(marks) == end - 4;
    if (leads && (end - 4 - first_digit > 3 || text[first_digit] == '0')) return std::nullopt;
    text.erase(end - 4, 1);
  }
  if (text.find_first_of(marks) != std::string::npos) return std::nullopt;
  std::ranges::replace(text, decimal, '.');
  double value = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || stop != text.data() + text.size()) return std::nullopt;
  return static_cast<float>(value);
}

bool is_number(std::string_view cell) {
  return !is_missing(cell) && (parse_number(cell, '.') || parse_number(cell, ','));
}

/// The columns that hold more numbers than words, and more than a stray few.
std::vector<std::size_t> number_columns(Rows rows) {
  std::vector<std::size_t> numbers;
  std::vector<std::size_t> words;
  for (const Table::Row& row : rows) {
    numbers.resize(std::max(numbers.size(), row.cells.size()));
    words.resize(numbers.size());
    for (std::size_t column = 0; column < row.cells.size(); column++) {
      if (is_number(row.cells[column])) {
        numbers[column]++;
      } else if (numbers[column] > 0 && !is_missing(row.cells[column])) {
        words[column]++;
      }
    }
  }
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < numbers.size(); column++)
    if (numbers[column] > words[column]) columns.push_back(column);
  return columns;
}

/// The first row of samples: the one after the last title or heading that comes before the column's first number.
std::size_t first_sample(Rows rows, std::size_t column) {
  const auto number = std::ranges::find_if(rows, is_number, [&](const auto& row) { return cell_of(row, column); });
  if (number == rows.end()) throw Error(fmt::format("column {} holds no numbers", column + 1));
  std::size_t first = number - rows.begin();
  const auto is_gap = [&](const Table::Row& row) {
    return is_missing(cell_of(row, column)) &&
           (!cell_of(row, column).empty() || std::ranges::any_of(row.cells, is_number));
  };
  std::size_t after_words = first;
  while (after_words > 0 && is_missing(cell_of(rows[after_words - 1], column))) after_words--;
  if (after_words > 0) {
    // Every row under a heading is a sample. Digits without a letter are no heading, but a mistyped sample.
    const std::string_view heading = cell_of(rows[after_words - 1], column);
    const bool mistyped = heading.find_first_not_of("0123456789.,+- ") == std::string_view::npos;
    return mistyped ? after_words - 1 : after_words;
  }
  while (first > 0 && is_gap(rows[first - 1])) first--;
  return first;
}

std::string list_columns(Rows rows, const std::vector<std::size_t>& columns) {
  constexpr std::size_t most = 12;
  std::vector<std::string> names;
  for (const std::size_t column : std::span(columns).first(std::min(most, columns.size()))) {
    const std::size_t first = first_sample(rows, column);
    const std::string_view heading = first > 0 ? cell_of(rows[first - 1], column) : "";
    names.push_back(heading.empty() ? fmt::to_string(column + 1) : fmt::format("{} ({})", column + 1, heading));
  }
  return fmt::format("{}{}", fmt::join(names, ", "), columns.size() > most ? ", ..." : "");
}

Rows::iterator find_heading(Rows rows, const std::string& name, std::size_t& column) {
  const std::string wanted = lower_case(name);
  return std::ranges::find_if(rows, [&](const Table::Row& row) {
    const auto found = std::ranges::find(row.cells, wanted, lower_case);
    column = found - row.cells.begin();
    if (found != row.cells.end() && std::ranges::count(row.cells, wanted, lower_case) > 1)
      throw Error(fmt::format("several columns are named '{}'; give --column a number", name));
    return found != row.cells.end();
  });
}

/// Drops the rows above the heading if the column is chosen by name.
std::size_t choose_column(Rows& rows, const std::string& name, char separator) {
  std::size_t column = 0;
  if (!name.empty()) {
    const auto [stop, error] = std::from_chars(name.data(), name.data() + name.size(), column);
    if (error == std::errc() && stop == name.data() + name.size() && column > 0) return column - 1;
    if (const auto heading = find_heading(rows, name, column); heading != rows.end()) {
      rows = {heading, rows.end()};
      return column;
    }
  }
  const std::vector<std::size_t> columns = number_columns(rows);
  if (columns.empty()) throw Error("it has no column of numbers");
  if (!name.empty())
    throw Error(fmt::format("no column is named '{}'; the numbers are in {}", name, list_columns(rows, columns)));
  if (columns.size() == 1) return columns[0];
  const bool perhaps_decimals = separator == ',' && columns == std::vector<std::size_t>{0, 1};
  throw Error(fmt::format("it has numbers in columns {}; choose one with --column{}", list_columns(rows, columns),
                          perhaps_decimals ? ", or use --decimal comma if the commas mark decimals" : ""));
}

char find_decimal(Rows rows, std::size_t column, char separator) {
  const Table::Row* ambiguous = nullptr;
  for (const Table::Row& row : rows) {
    const std::string_view cell = cell_of(row, column);
    if (cell.find_first_of(".,") == std::string_view::npos) continue;
    const bool point = parse_number(cell, '.').has_value();
    const bool comma = parse_number(cell, ',').has_value();
    if (point != comma) return point ? '.' : ',';
    // Semicolons come from the countries that write a thousand as 1.000.
    if (point && ambiguous == nullptr && (separator == ';' || cell.find(',') != std::string_view::npos))
      ambiguous = &row;
  }
  if (ambiguous == nullptr) return '.';
  throw Error(fmt::format("line {}: '{}' could have decimals or thousands; use --decimal point or --decimal comma",
                          ambiguous->line, cell_of(*ambiguous, column)));
}

}  // namespace

std::vector<float> read_signal(const std::filesystem::path& path, const SignalOptions& options) {
  return reading(path, [&] {
    const Table table = read_csv(path, options.decimal == ',');
    Rows rows = table.rows;
    const std::size_t column = choose_column(rows, options.column, table.separator);
    rows = rows.subspan(first_sample(rows, column));
    const char decimal = options.decimal != 0 ? options.decimal : find_decimal(rows, column, table.separator);
    std::vector<float> samples;
    for (const Table::Row& row : rows) {
      const std::string_view cell = cell_of(row, column);
      const std::optional<float> value = is_missing(cell) ? NAN : parse_number(cell, decimal);
      if (!value) {
        const bool perhaps_heading = row.cells.size() > 1 && std::ranges::none_of(row.cells, is_number);
        throw Error(fmt::format("line {}: '{:.40}' is not a number{}", row.line, cell,
                                perhaps_heading ? "; if it is the heading, give it to --column" : ""));
      }
      samples.push_back(*value);
    }
    return samples;
  });
}

}  // namespace sg
