#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "runtime/api/compiled.h"
#include "runtime/cuda/code.h"
#include "runtime/grammar/model.h"

namespace sgc {

/// A CPU can run the same kernels one thread at a time, as `void name(Word task, Word thread)`.
enum class GpuOutput { Ptx, HostObject };

/// Compiles the GPU's kernels when an engine first asks for them, unless the cache has them.
std::unique_ptr<sg::cuda::CodeSource> make_gpu_jit(const std::filesystem::path& cache_folder,
                                                   GpuOutput output = GpuOutput::Ptx);

/// The modules of PTX that a compiled grammar carries: first those that the JIT would choose; then, for numbers that
/// change the grammar's shape, those that serve any grammar.
std::vector<sg::abi::GpuCode> gpu_library(const sg::Model& model);

/// Every kernel that a model runs on a GPU, in every number type, as one module of PTX.
std::string dump_ptx(const sg::Model& model);

}  // namespace sgc
