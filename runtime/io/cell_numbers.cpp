#include "runtime/io/cell_numbers.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <string>

#include "runtime/io/file.h"

namespace sg {
namespace {

/// With typeset signs and spaces and full-width digits made ASCII, and nothing round the number.
std::string plain_spelling(std::string_view cell) {
  constexpr std::array<std::pair<std::string_view, char>, 3> typeset{
      {{"\u2212", '-'}, {"\u00A0", ' '}, {"\u202F", ' '}}};
  constexpr std::string_view full_width = "\xEF\xBC";  // Followed by the ASCII code plus 0x60.
  std::string text;
  while (!cell.empty()) {
    char character = cell[0];
    std::size_t length = 1;
    for (const auto& [spelling, plain] : typeset)
      if (cell.starts_with(spelling)) std::tie(character, length) = std::pair(plain, spelling.size());
    if (cell.starts_with(full_width) && cell.size() > 2)
      std::tie(character, length) = std::pair(static_cast<char>(cell[2] - 0x60), 3);
    text += character;
    cell.remove_prefix(length);
  }
  return text.erase(text.find_last_not_of(' ') + 1).erase(0, text.find_first_not_of(" +"));
}

}  // namespace

bool is_missing(std::string_view cell) {
  constexpr std::array<std::string_view, 6> words{"", "nan", "na", "n/a", "#n/a", "null"};
  return cell.size() <= 4 && std::ranges::count(words, lower_case(cell)) > 0;
}

std::optional<double> parse_number(std::string_view cell, char decimal) {
  std::string text = plain_spelling(cell);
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
  return value;
}

bool is_number(std::string_view cell) {
  return !is_missing(cell) && (parse_number(cell, '.') || parse_number(cell, ','));
}

bool is_spoilt_number(std::string_view cell) {
  const std::string_view last_word = cell.substr(cell.rfind(' ') + 1);
  return (cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?'))) ||
         (cell.find_first_not_of("0123456789.,+-() ") == std::string_view::npos &&
          cell.find_first_of("0123456789") != std::string_view::npos) ||
         is_number(cell.substr(0, cell.find(' '))) ||
         (is_number(last_word) && last_word.find_first_of(".,") != std::string_view::npos);
}

std::string_view cell_of(const Table::Row& row, std::size_t column) {
  return column < row.cells.size() ? std::string_view(row.cells[column]) : "";
}

char find_decimal(std::span<const Table::Row> rows, std::span<const std::size_t> columns, char separator) {
  std::string ambiguous;
  for (const Table::Row& row : rows) {
    for (const std::size_t column : columns) {
      const std::string_view cell = cell_of(row, column);
      if (cell.find_first_of(".,") == std::string_view::npos) continue;
      const bool point = parse_number(cell, '.').has_value();
      const bool comma = parse_number(cell, ',').has_value();
      if (point != comma) return point ? '.' : ',';
      // Semicolons come from the countries that write a thousand as 1.000.
      if (point && ambiguous.empty() && (separator == ';' || cell.find(',') != std::string_view::npos))
        ambiguous = fmt::format("line {}: '{}'", row.line, cell);
    }
  }
  if (ambiguous.empty()) return '.';
  throw Error(ambiguous + " could have decimals or thousands; use --decimal point or --decimal comma");
}

}  // namespace sg
