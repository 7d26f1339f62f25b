#pragma once

#include "compiler/ir/builder.h"
#include "runtime/inference/kernels.h"

namespace sgc::lower {

/// One sweep over a block of tiles, a tile in each lane: takes the border messages, visits the cells in raster order
/// or its reverse, and posts the new border messages.
void emit_sweep(ir::Builder& builder, const sg::RecordShape& program, sg::SweepPass pass);

}  // namespace sgc::lower
