#pragma once

#include <optional>
#include <string_view>

#include "runtime/io/csv.h"

/// Numbers as people and spreadsheets write them in cells.
namespace sg {

/// Empty, or a word such as NaN or NA.
bool is_missing(std::string_view cell);

/// The decimal mark is '.' or ','. The digits before it may be grouped in threes.
std::optional<double> parse_number(std::string_view cell, char decimal);

/// With either decimal mark.
bool is_number(std::string_view cell);

/// Not a number, yet more likely a spoilt one than a heading: #DIV/0!, 1..5, 12 V, ca. 1.5.
bool is_spoilt_number(std::string_view cell);

/// Empty past the end of a short row.
std::string_view cell_of(const Table::Row& row, std::size_t column);

/// The decimal mark of these columns. Throws Error if their numbers could be read either way.
char find_decimal(std::span<const Table::Row> rows, std::span<const std::size_t> columns, char separator);

}  // namespace sg
