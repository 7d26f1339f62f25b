#pragma once

#include "compiler/ir/ir.h"
#include "runtime/inference/kernels.h"
#include "runtime/inference/schedule.h"

namespace sgc::lower {

/// Simplifies a kernel, and verifies it before and after each pass.
ir::Kernel run_passes(ir::Kernel kernel);

/// Verified, simplified IR for one kernel.
ir::Kernel sweep_kernel(const sg::RecordShape& program, sg::SweepPass pass, sg::Numbers numbers);
ir::Kernel link_kernel(sg::LinkPass pass, sg::Numbers numbers);

/// Every distinct kernel that a model runs.
std::vector<ir::Kernel> all_kernels(const sg::Model& model, const sg::Schedule& schedule, sg::Numbers numbers);

}  // namespace sgc::lower
