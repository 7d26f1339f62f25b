#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "runtime/grammar/grid.h"

namespace sg {
class KernelSource;
}

namespace sgc {

/// $SG_CACHE_DIR if it is set, and otherwise sg in the user's cache folder. Empty means no cache.
std::filesystem::path default_cache_folder();

/// Compiles kernels for this CPU or a GPU when an engine first asks for them, unless the cache has them. Engines and
/// threads may share one.
std::shared_ptr<sg::KernelSource> make_jit(const std::filesystem::path& cache_folder = default_cache_folder());

enum class Stage { Schedule, Ir, Llvm, Assembly };

/// The text of one compiler stage for a model's float32 kernels.
std::string dump_stage(const sg::Model& model, Stage stage);

}  // namespace sgc
