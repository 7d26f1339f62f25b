#include "compiler/codegen/packaging.h"

#include <dlfcn.h>
#include <llvm/Object/ArchiveWriter.h>

#include "compiler/codegen/lld/link.h"
#include "runtime/support/error.h"

namespace sgc::codegen {

std::string static_library(const std::string& object, const std::string& member_name) {
  const llvm::NewArchiveMember member(llvm::MemoryBufferRef(object, member_name));
  auto archive = writeArchiveToBuffer(member, llvm::SymtabWritingMode::NormalSymtab, llvm::object::Archive::K_GNU,
                                      /*Deterministic=*/true, /*Thin=*/false);
  if (!archive) throw sg::Error("cannot make a static library: " + toString(archive.takeError()));
  return (*archive)->getBuffer().str();
}

void link_shared_library(const std::filesystem::path& object, const std::filesystem::path& library) {
  const std::filesystem::path module = std::filesystem::read_symlink("/proc/self/exe").parent_path() / SG_LLD_MODULE;
  void* loaded = dlopen(module.c_str(), RTLD_LAZY);
  void* entry = loaded != nullptr ? dlsym(loaded, "sg_link") : nullptr;
  if (entry == nullptr) throw sg::Error(std::string("a shared library needs lld, which did not load: ") + dlerror());
  const std::string name = "--soname=" + library.filename().string();
  const auto arguments = std::to_array({"ld.lld", "--shared", "--threads=1", "--build-id", "--no-mmap-output-file",
                                        name.c_str(), "-o", library.c_str(), object.c_str()});
  std::string messages;
  if (!reinterpret_cast<decltype(&sg_link)>(entry)(arguments, messages))
    throw sg::Error("cannot link " + library.filename().string() + ": " + messages);
}

}  // namespace sgc::codegen
