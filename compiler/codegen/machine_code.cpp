#include "compiler/codegen/machine_code.h"

#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>

#include <mutex>
#include <stdexcept>

#include "compiler/codegen/emit.h"
#include "runtime/support/error.h"

namespace sgc::codegen {
namespace {

void register_targets() {
  static std::once_flag once;
  std::call_once(once, [] {
#define SG_REGISTER(name)             \
  LLVMInitialize##name##TargetInfo(); \
  LLVMInitialize##name##Target();     \
  LLVMInitialize##name##TargetMC();   \
  LLVMInitialize##name##AsmPrinter()
    SG_REGISTER(X86);
    SG_REGISTER(AArch64);
    SG_REGISTER(NVPTX);
#undef SG_REGISTER
  });
}

std::unique_ptr<llvm::TargetMachine> machine_for(const Target& target) {
  register_targets();
  std::string problem;
  const llvm::Target* backend = llvm::TargetRegistry::lookupTarget(target.triple, problem);
  if (backend == nullptr) throw sg::Error("cannot compile for " + target.triple + ": " + problem);
  return std::unique_ptr<llvm::TargetMachine>(backend->createTargetMachine(
      target.triple, target.cpu, target.features, {}, llvm::Reloc::PIC_, std::nullopt, llvm::CodeGenOptLevel::Less));
}

}  // namespace

Target host_target() {
  Target target{llvm::sys::getProcessTriple(), llvm::sys::getHostCPUName().str(), ""};
  for (const auto& feature : llvm::sys::getHostCPUFeatures())
    target.features += (feature.second ? "+" : "-") + feature.first().str() + ",";
  return target;
}

std::string compile_module(const std::string& name, const Target& target, Output output,
                           const std::function<void(llvm::Module&)>& fill) {
  const auto machine = machine_for(target);
  llvm::LLVMContext context;
  llvm::Module module(name, context);
  module.setTargetTriple(target.triple);
  module.setDataLayout(machine->createDataLayout());
  fill(module);

  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream stream(bytes);
  if (llvm::verifyModule(module, &stream))
    throw std::logic_error("invalid LLVM for " + name + ": " + bytes.str().str());
  if (output == Output::Llvm) {
    module.print(stream, nullptr);
    return bytes.str().str();
  }
  // The IR arrives simplified and already vectorised, so LLVM's optimiser would only cost time.
  llvm::legacy::PassManager passes;
  const auto kind = output == Output::Object ? llvm::CodeGenFileType::ObjectFile : llvm::CodeGenFileType::AssemblyFile;
  if (machine->addPassesToEmitFile(passes, stream, nullptr, kind))
    throw sg::Error("cannot write code for " + target.triple);
  passes.run(module);
  return bytes.str().str();
}

std::string compile(const ir::Kernel& kernel, const std::string& symbol, const Target& target, Output output) {
  return compile_module(symbol, target, output, [&](llvm::Module& module) { emit_kernel(kernel, symbol, module); });
}

}  // namespace sgc::codegen
