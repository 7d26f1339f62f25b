#include "runtime/io/csv_signal.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <span>

#include "runtime/io/cell_numbers.h"
#include "runtime/io/csv.h"
#include "runtime/io/file.h"

namespace sg {
namespace {

using Rows = std::span<const Table::Row>;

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

bool has_number(const Table::Row& row) { return std::ranges::any_of(row.cells, is_number); }

/// Samples start below the last title, heading or unit that comes before the column's first number.
std::size_t first_sample(Rows rows, std::size_t column, bool starts_with_heading = false) {
  const std::size_t least = starts_with_heading ? 1 : 0;
  const auto number = std::find_if(rows.begin() + std::ssize(rows.first(least)), rows.end(),
                                   [&](const Table::Row& row) { return is_number(cell_of(row, column)); });
  if (number == rows.end()) throw Error(fmt::format("column {} holds no numbers", column + 1));
  const auto is_sample = [&](const Table::Row& row) {
    const std::string_view cell = cell_of(row, column);
    return is_missing(cell) || is_spoilt_number(cell) || (has_number(row) && starts_with_heading);
  };
  std::size_t first = number - rows.begin();
  while (first > least && is_sample(rows[first - 1])) first--;
  // With no heading above them, rows that hold neither this column nor a number are titles.
  if (first == 0)
    while (cell_of(rows[first], column).empty() && !has_number(rows[first])) first++;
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

struct Column {
  std::size_t index = 0;
  Rows rows;  ///< From its heading on, if it was chosen by that.
  bool by_heading = false;
};

Column choose_column(Rows rows, const std::string& name, char separator) {
  if (std::size_t index = 0; !name.empty()) {
    const auto [stop, error] = std::from_chars(name.data(), name.data() + name.size(), index);
    const auto reaches = [&](const Table::Row& row) { return index <= row.cells.size(); };
    if (error == std::errc() && stop == name.data() + name.size() && index > 0 && std::ranges::any_of(rows, reaches))
      return {index - 1, rows};
    if (const auto heading = find_heading(rows, name, index); heading != rows.end())
      return {index, {heading, rows.end()}, true};
  }
  const std::vector<std::size_t> columns = number_columns(rows);
  if (columns.empty()) throw Error("it has no column of numbers");
  if (!name.empty())
    throw Error(fmt::format("no column is named '{}'; the numbers are in {}", name, list_columns(rows, columns)));
  if (columns.size() == 1) return {columns[0], rows};
  const bool perhaps_decimals = separator == ',' && columns == std::vector<std::size_t>{0, 1};
  throw Error(fmt::format("it has numbers in columns {}; choose one with --column{}", list_columns(rows, columns),
                          perhaps_decimals ? ", or use --decimal comma if the commas mark decimals" : ""));
}

}  // namespace

std::vector<float> read_signal(const std::filesystem::path& path, const SignalOptions& options) {
  return reading(path, [&] {
    const Table table = read_csv(path, options.decimal == ',');
    const Column chosen = choose_column(table.rows, options.column, table.separator);
    const std::size_t column = chosen.index;
    Rows rows = chosen.rows.subspan(first_sample(chosen.rows, column, chosen.by_heading));
    while (rows.back().cells.size() <= column && !has_number(rows.back()))
      rows = rows.first(rows.size() - 1);  // Footnotes.
    const char decimal = options.decimal != 0 ? options.decimal : find_decimal(rows, {&column, 1}, table.separator);
    std::vector<float> samples;
    for (const Table::Row& row : rows) {
      const std::string_view cell = cell_of(row, column);
      const std::optional<double> value = is_missing(cell) ? NAN : parse_number(cell, decimal);
      if (!value) {
        const bool perhaps_heading =
            !chosen.by_heading && !has_number(row) && (row.cells.size() > 1 || samples.empty());
        throw Error(fmt::format("line {}: '{:.40}' is not a number{}", row.line, cell,
                                perhaps_heading ? "; if it is the heading, give it to --column" : ""));
      }
      samples.push_back(static_cast<float>(*value));
    }
    return samples;
  });
}

}  // namespace sg
