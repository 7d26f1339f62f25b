#pragma once

#include "compiler/ir/builder.h"
#include "runtime/inference/kernels.h"

namespace sgc::lower {

/// One of the kernels of wide slots. Most parents store no edges: with each child's whole D for D' and each slot's
/// whole S for S', both directions are convolutions. Parents whose odds pass a threshold keep true edges.
void emit_link_pass(ir::Builder& builder, sg::LinkPass pass);

}  // namespace sgc::lower
