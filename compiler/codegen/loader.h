#pragma once

#include <memory>
#include <string>

#include "runtime/inference/kernels.h"

namespace sgc::codegen {

/// Object code linked into this process. Its kernels last as long as it does.
class LoadedObject {
 public:
  explicit LoadedObject(const std::string& object);
  ~LoadedObject();

  [[nodiscard]] sg::Kernel kernel(const std::string& symbol) const;

 private:
  struct Linker;
  std::unique_ptr<Linker> linker_;
};

}  // namespace sgc::codegen
