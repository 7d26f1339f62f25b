#pragma once

#include <span>
#include <vector>

#include "runtime/inference/kernels.h"

namespace sgc::lower {

/// Chooses how much of a grammar's cell programs to compile in: every plane and edge if that fits a budget of code,
/// else a loop for each run of planes that are alike, else loops over edges too. Returns a shape for each program.
std::vector<sg::RecordShape> specialise(std::span<const sg::Record> programs, sg::SweepPass pass, sg::Numbers numbers);

/// The shape that every cell program matches.
sg::RecordShape generic_shape();

}  // namespace sgc::lower
