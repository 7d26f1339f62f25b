#pragma once

#include "compiler/codegen/header.h"
#include "compiler/codegen/targets.h"

namespace sgc::codegen {

/// One module with a grammar's kernels and its bundle, to which it adds their list. It exports `interface.entry()`
/// alone, and refers to nothing outside itself.
std::string compile_library(const sg::Model& model, sg::abi::Bundle bundle, const Interface& interface,
                            const Platform& platform, Output output);

}  // namespace sgc::codegen
