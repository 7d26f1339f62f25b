#include "runtime/io/csv.h"

#include <csv.h>
#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <utility>

#include "runtime/io/file.h"

namespace sg {
namespace {

constexpr std::int64_t max_csv_bytes = 256 << 20;

Table split(std::string_view text, char separator) {
  struct Progress {
    Table table;
    Table::Row row{.line = 1};
  } progress{.table = {.separator = separator}};
  const auto on_cell = [](void* cell, std::size_t size, void* state) {
    static_cast<Progress*>(state)->row.cells.emplace_back(size > 0 ? static_cast<char*>(cell) : "", size);
  };
  const auto on_row = [](int, void* state) {
    auto& [table, row] = *static_cast<Progress*>(state);
    if (!std::ranges::all_of(row.cells, &std::string::empty)) table.rows.push_back(row);
    row.cells.clear();
  };
  csv_parser parser{};
  csv_init(&parser, 0);
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> owner(&parser, csv_free);
  csv_set_delim(&parser, separator);
  while (!text.empty()) {
    std::size_t end = std::min(text.find_first_of("\r\n"), text.size() - 1);
    if (text.substr(end).starts_with("\r\n")) end++;
    if (csv_parse(&parser, text.data(), end + 1, on_cell, on_row, &progress) != end + 1) throw std::bad_alloc();
    text.remove_prefix(end + 1);
    if (!text.empty()) progress.row.line++;
  }
  csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);  // Only now, so that a stray quote within a cell is text.
  const std::vector<Table::Row>& rows = progress.table.rows;
  if (csv_fini(&parser, on_cell, on_row, &progress) != 0)
    throw Error(
        fmt::format("a quote that opens near line {} is never closed", rows.empty() ? 1 : rows.back().line + 1));
  return std::move(progress.table);
}

/// The first of the rarer separators that most of the lines hold outside quotes.
char find_separator(std::string_view text, char otherwise) {
  for (const char separator : {'\t', ';', '|'}) {
    std::size_t lines = 0;
    std::size_t holding = 0;
    bool quoted = false;
    bool filled = false;
    bool holds = false;
    for (std::size_t i = 0; i <= text.size(); i++) {
      if (i == text.size() || (!quoted && (text[i] == '\n' || text[i] == '\r'))) {
        lines += std::exchange(filled, false) ? 1 : 0;
        holding += std::exchange(holds, false) ? 1 : 0;
        continue;
      }
      quoted ^= text[i] == '"';
      filled = true;
      holds |= !quoted && text[i] == separator;
    }
    if (2 * holding > lines) return separator;
  }
  return otherwise;
}

}  // namespace

std::string decode_text(std::string bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return bytes.substr(3);
  if (!bytes.starts_with("\xFF\xFE") && !bytes.starts_with("\xFE\xFF")) return bytes;
  const std::unique_ptr<void, int (*)(iconv_t)> converter(iconv_open("UTF-8", "UTF-16"), iconv_close);
  std::string text(bytes.size() * 2, '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t from_left = bytes.size();
  std::size_t to_left = text.size();
  iconv(converter.get(), &from, &from_left, &to, &to_left);
  if (from_left != 0) throw Error("it is not valid UTF-16");
  text.resize(text.size() - to_left);
  return text;
}

Table read_csv(const std::filesystem::path& path, bool decimal_comma) {
  return reading(path, [&] {
    if (File::open(path).size() > max_csv_bytes)
      throw Error(fmt::format("it is larger than the limit of {} MB for a table; use .npy", max_csv_bytes >> 20));
    const std::string text = decode_text(read_bytes(path, max_csv_bytes));
    if (text.find('\0') != std::string::npos) throw Error("it is not a text file; save it as CSV in UTF-8");
    return split(text, find_separator(text, decimal_comma ? ';' : ','));
  });
}

std::string csv_row(std::span<const std::string> cells) {
  std::string row;
  for (const std::string& cell : cells) {
    if (&cell != cells.data()) row += ',';
    if (cell.find_first_of(",;\"\t\r\n") == std::string::npos) {
      row += cell;
      continue;
    }
    std::string quoted(csv_write(nullptr, 0, cell.data(), cell.size()), '\0');
    csv_write(quoted.data(), quoted.size(), cell.data(), cell.size());
    row += quoted;
  }
  return row + '\n';
}

}  // namespace sg
