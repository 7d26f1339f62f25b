#include <fmt/core.h>

#include <algorithm>

#include "runtime/io/cell_numbers.h"
#include "runtime/io/file.h"
#include "runtime/io/truth/label_rows.h"

namespace sg {
namespace {

constexpr std::string_view attribute_prefix = "attributes.";

/// Without the spaces around it, of which spreadsheets have two kinds.
std::string trimmed(std::string_view cell) {
  for (std::size_t before = 0; before != cell.size();) {
    before = cell.size();
    for (const std::string_view space : {" ", "\u00A0"}) {
      if (cell.starts_with(space)) cell.remove_prefix(space.size());
      if (cell.ends_with(space)) cell.remove_suffix(space.size());
    }
  }
  return std::string(cell);
}

std::string heading_of(const std::string& cell) { return lower_case(trimmed(cell)); }

bool is_heading(const Table::Row& row) { return std::ranges::count(row.cells, "symbol", heading_of) > 0; }

class Columns {
 public:
  explicit Columns(const Table::Row& heading) : width_(heading.cells.size()) {
    for (std::size_t column = 0; column < width_; column++) {
      const std::string name = heading_of(heading.cells[column]);
      if (!name.empty() && !columns_.emplace(name, column).second)
        throw Error(fmt::format("line {}: two columns are named '{:.40}'", heading.line, name));
    }
  }

  /// Those that must hold numbers.
  [[nodiscard]] std::vector<std::size_t> geometry() const {
    std::vector<std::size_t> found;
    for (const char* name : {"x", "y", "z", "width", "height"})
      if (columns_.contains(name)) found.push_back(columns_.at(name));
    return found;
  }

  [[nodiscard]] LabelRow read(const Table::Row& row, char decimal) const {
    for (std::size_t column = width_; column < row.cells.size(); column++)
      if (!row.cells[column].empty())
        throw Error(fmt::format("line {} has more cells than the heading; are there decimal commas?", row.line));
    LabelRow label{.place = fmt::format("line {}", row.line)};
    for (const auto& [name, column] : columns_) {
      const std::string cell = trimmed(cell_of(row, column));
      if (name == "image") {
        label.image = cell;
      } else if (name == "symbol") {
        label.symbol = cell;
      } else if (name == "object") {
        label.object = is_missing(cell) ? "" : cell;
      } else if (!cell.empty()) {
        value_named(label, name) = {is_missing(cell) ? std::nullopt : parse_number(cell, decimal), cell};
      }
    }
    return label;
  }

 private:
  static LabelRow::Value& value_named(LabelRow& label, const std::string& name) {
    if (name == "x" || name == "y" || name == "z") return label.position[name[0] - 'x'];
    if (name == "width" || name == "height") return label.box[name == "width" ? 0 : 1];
    return label.attributes[name.starts_with(attribute_prefix) ? name.substr(attribute_prefix.size()) : name];
  }

  std::size_t width_;
  std::map<std::string, std::size_t> columns_;
};

}  // namespace

void read_csv_labels(const std::filesystem::path& path, char decimal, const TakeRow& take) {
  reading(path, [&] {
    const Table table = read_csv(path);
    const auto heading = std::ranges::find_if(table.rows, is_heading);
    if (heading == table.rows.end())
      throw Error("no row names a column `symbol`; the heading is image,object,symbol,x,y,width,height");
    const Columns columns(*heading);
    const std::span<const Table::Row> rows(heading + 1, table.rows.end());
    if (decimal == 0) decimal = find_decimal(rows, columns.geometry(), table.separator);
    for (const Table::Row& row : rows)
      if (row.cells != heading->cells) take(columns.read(row, decimal));  // Files that were joined repeat it.
  });
}

}  // namespace sg
