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

/// Adds a kernel of threads. For NVPTX it is an entry `name(tasks, task_bytes)`, whose blocks count along x within a
/// task and along y over the tasks. If the kernel takes its task by value there is one task, and a third parameter has
/// its first words. For a CPU it is `void name(Word task, Word thread)`, which runs one thread.
void emit_thread_kernel(const ir::Kernel& kernel, const std::string& name, llvm::Module& module);

}  // namespace sgc::codegen
