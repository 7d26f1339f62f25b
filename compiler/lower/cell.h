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

ReadoutTotals start_totals(ir::Builder& builder);

/// How a target lays out a cell. `at` is a place in it as the cell's records give it.
class CellMemory {
 public:
  virtual ~CellMemory() = default;

  /// An edge to another cell, from either end. A child's record gives the address of π.
  [[nodiscard]] virtual ir::Value lambda_address(ir::Value at) const = 0;
  [[nodiscard]] virtual ir::Value to_pi(ir::Value lambda_address) const = 0;
  [[nodiscard]] virtual ir::Value to_lambda(ir::Value pi_address) const = 0;

  /// What no other cell touches: local edges, and kept odds.
  [[nodiscard]] virtual ir::Value own(ir::Value at) const = 0;
  virtual void set_own(ir::Value at, ir::Value value) const = 0;
  [[nodiscard]] virtual ir::Value damped(ir::Value at, ir::Value fresh) const = 0;

  virtual void add_statistic(ir::Value at, ir::Value term) const = 0;
  virtual void add_count(ir::Value at, ir::Value term) const = 0;

  [[nodiscard]] virtual ir::Array tape() const = 0;
  [[nodiscard]] virtual ir::Array scratch() const = 0;

  /// Hints that a later cell will need the same place, or what follows this address in a port.
  virtual void foresee(ir::Value /*at*/) const {}
  virtual void foresee_port(ir::Value /*address*/) const {}
};

/// The cell that a sweep has reached.
struct Cell {
  sg::SweepPass pass;
  const CellMemory* memory;
  ir::Value address;
  ir::Value index;   ///< In ports, of its first lane.
  ir::Value inside;  ///< The lanes that lie inside the image. The others send neutral messages.
  std::optional<ReadoutTotals> totals;
};

/// Updates every brick of a cell.
void emit_cell(const Cell& cell, const Table& program);

}  // namespace sgc::lower
