#pragma once

#include "compiler/ir/ir.h"
#include "runtime/cuda/tasks.h"
#include "runtime/inference/kernels.h"

namespace sgc::lower {

/// For each program, the shape that all its passes share on a GPU.
std::vector<sg::RecordShape> thread_shapes(std::span<const sg::Record> programs, sg::Numbers numbers);

/// Verified, simplified IR for the modules of sg::cuda::CodeSource.
std::vector<ir::Kernel> thread_sweeps(const sg::RecordShape& program, sg::Numbers numbers, bool counting);
std::vector<ir::Kernel> thread_helpers(sg::cuda::HelperSet set, sg::Numbers numbers);

}  // namespace sgc::lower
