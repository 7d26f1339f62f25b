#pragma once

#include <memory>
#include <string>

#include "runtime/grammar/grid.h"

namespace sg {
class KernelSource;
}

namespace sgc {

/// Compiles kernels for this CPU when an engine first asks for them. Engines and threads may share one.
std::shared_ptr<sg::KernelSource> make_jit();

enum class Stage { Schedule, Ir, Llvm, Assembly };

/// The text of one compiler stage for a model's float32 kernels.
std::string dump_stage(const sg::Model& model, Stage stage);

}  // namespace sgc
