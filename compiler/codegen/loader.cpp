#include "compiler/codegen/loader.h"

#include <llvm/ExecutionEngine/RuntimeDyld.h>
#include <llvm/ExecutionEngine/SectionMemoryManager.h>
#include <llvm/Object/ObjectFile.h>

#include <stdexcept>

namespace sgc::codegen {

// Kernels call nothing and share nothing, so they need no more of a JIT than relocation.
struct LoadedObject::Linker {
  llvm::SectionMemoryManager memory;
  llvm::RuntimeDyld dyld{memory, memory};
};

LoadedObject::LoadedObject(const std::string& object) : linker_(std::make_unique<Linker>()) {
  auto file = llvm::object::ObjectFile::createObjectFile(llvm::MemoryBufferRef(object, "kernel"));
  if (!file) throw std::runtime_error("cannot read generated code: " + llvm::toString(file.takeError()));
  linker_->dyld.loadObject(**file);
  linker_->dyld.finalizeWithMemoryManagerLocking();
  if (linker_->dyld.hasError())
    throw std::runtime_error("cannot link generated code: " + linker_->dyld.getErrorString().str());
}

LoadedObject::~LoadedObject() { linker_->dyld.deregisterEHFrames(); }

sg::Kernel LoadedObject::kernel(const std::string& symbol) const {
  void* address = linker_->dyld.getSymbolLocalAddress(symbol);
  if (address == nullptr) throw std::runtime_error("generated code lacks " + symbol);
  return reinterpret_cast<sg::Kernel>(address);
}

}  // namespace sgc::codegen
