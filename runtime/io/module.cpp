#include "runtime/io/module.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <filesystem>

#include "runtime/support/error.h"

namespace sg {

void* module_entry(const char* module, const char* function, std::string_view need) {
  const std::filesystem::path path = std::filesystem::read_symlink("/proc/self/exe").parent_path() / module;
  void* library = dlopen(path.c_str(), RTLD_LAZY);
  void* entry = library != nullptr ? dlsym(library, function) : nullptr;
  if (entry == nullptr) throw Error(fmt::format("{}, which did not load: {}", need, dlerror()));
  return entry;
}

}  // namespace sg
