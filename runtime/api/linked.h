#pragma once

#include "runtime/api/compiled.h"
#include "runtime/data_models/data_model.h"

namespace sg::abi {

/// The optional parts of the runtime. Each sg_built_in of a generated header adds one, so a program links no others.
struct Linked {
  DataModelRegistry data_models;
  std::shared_ptr<bp::Accelerator> (*make_gpu)(const std::vector<GpuCode>& code) = nullptr;
};

inline constexpr const char* lacks_kernel = "the compiled grammar lacks a kernel; compile it again";

/// Throws Mismatch if this CPU can run none of the bundle's kernels.
std::shared_ptr<KernelSource> compiled_kernels(const Bundle& bundle, const Kernel* code, const Linked& linked);

}  // namespace sg::abi
