#pragma once

#include "compiler/ir/builder.h"

/// The exchange of messages between tiles; see runtime/inference/borders.h. It happens cell by cell within a sweep,
/// where the cell is in the cache and waiting for the slots overlaps with arithmetic. `cell` counts within the tile.
namespace sgc::lower {

/// Before a forward sweep visits a cell.
void receive_ends(ir::Words task, ir::Value cell);

/// After any sweep has visited it.
void send_ends(ir::Words task, ir::Value cell, bool forward);

}  // namespace sgc::lower
