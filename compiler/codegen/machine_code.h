#pragma once

#include <functional>
#include <string>

#include "compiler/ir/ir.h"

namespace llvm {
class Module;
}

namespace sgc::codegen {

struct Target {
  std::string triple;
  std::string cpu;
  std::string features;
};

Target host_target();

enum class Output { Llvm, Assembly, Object };

/// Compiles what `fill` adds to an empty module. The target may be x86-64, AArch64 or NVPTX.
std::string compile_module(const std::string& name, const Target& target, Output output,
                           const std::function<void(llvm::Module&)>& fill);

/// Compiles one kernel into a module of its own, which exports it as `symbol`. Safe to call from several threads.
std::string compile(const ir::Kernel& kernel, const std::string& symbol, const Target& target, Output output);

}  // namespace sgc::codegen
