#pragma once

#include <string>

#include "compiler/ir/ir.h"

namespace sgc::codegen {

struct Target {
  std::string triple;
  std::string cpu;
  std::string features;
};

Target host_target();

enum class Output { Llvm, Assembly, Object };

/// Compiles one kernel into a module of its own, which exports it as `symbol`. Safe to call from several threads.
std::string compile(const ir::Kernel& kernel, const std::string& symbol, const Target& target, Output output);

}  // namespace sgc::codegen
