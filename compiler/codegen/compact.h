#pragma once

#include <functional>
#include <map>
#include <vector>

#include "compiler/codegen/compact_body.h"
#include "compiler/codegen/emit.h"

namespace llvm {
class GlobalVariable;
}

namespace sgc::codegen {

/// Kernels in a fraction of the usual space, with the same results but slower. A body keeps its vectors in memory and
/// calls a step, through a table, for each instruction on them. It holds no vector code itself, so it serves every CPU
/// and every number type of its size, and only the tables differ.
class CompactKernels {
 public:
  explicit CompactKernels(llvm::Module& module) : module_(module) {}

  /// Adds `void name(const Word* task)`, which runs the kernel with the steps of one variant.
  llvm::Function* add(const ir::Kernel& kernel, const std::string& name, int variant);

  /// Writes the steps and their tables. `prepare` gives each step the attributes of its variant.
  void finish(const std::function<void(llvm::Function&, int variant)>& prepare);

 private:
  struct Body {
    llvm::Function* function;
    sg::Word frame_bytes;
  };

  llvm::Module& module_;
  std::map<std::pair<sg::Word, std::vector<ir::Instruction>>, Body> bodies_;  ///< By the bytes of a number, too.
  std::map<Step, int> steps_;                                                 ///< With their places in every table.
  std::map<std::pair<sg::Numbers, int>, llvm::GlobalVariable*> tables_;
};

}  // namespace sgc::codegen
