#pragma once

#include <optional>

#include "compiler/lower/table.h"
#include "runtime/inference/kernels.h"

namespace sgc::lower {

/// What the read-out gathers over a block of tiles.
struct ReadoutTotals {
  ir::Variable product;
  ir::Variable weakest_certainty;
  ir::Variable strongest_message;
};

/// The cell that a sweep has reached.
struct Cell {
  sg::SweepPass pass;
  ir::Words task;
  ir::Value address;
  ir::Value index;   ///< In ports.
  ir::Value inside;  ///< The lanes that lie inside the image. The others send neutral messages.
  std::optional<ReadoutTotals> totals;
};

/// Updates every brick of a cell.
void emit_cell(const Cell& cell, const Table& program);

}  // namespace sgc::lower
