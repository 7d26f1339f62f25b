#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace sg {

/// The cells of a file as a spreadsheet saves it, without its empty rows.
struct Table {
  struct Row {
    int line = 0;
    std::vector<std::string> cells;
  };
  std::vector<Row> rows;
  char separator = ',';
};

/// UTF-8 without a byte order mark, from UTF-8 or marked UTF-16.
std::string decode_text(std::string bytes);

/// Reads UTF-8 or UTF-16, separated by tabs, semicolons, bars or, unless they mark decimals, commas.
Table read_csv(const std::filesystem::path& path, bool decimal_comma = false);

/// One comma-separated row, with its line end.
std::string csv_row(std::span<const std::string> cells);

}  // namespace sg
