#pragma once

#include <string>

#include "compiler/ir/ir.h"

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace sgc::codegen {

/// Adds a kernel to a module as `void name(const Word* task)`.
llvm::Function* emit_kernel(const ir::Kernel& kernel, const std::string& name, llvm::Module& module);

}  // namespace sgc::codegen
