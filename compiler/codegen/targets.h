#pragma once

#include <string>
#include <vector>

#include "compiler/codegen/machine_code.h"
#include "runtime/api/compiled.h"

namespace sgc::codegen {

/// The machines that one library serves.
struct Platform {
  struct Variant {
    sg::abi::InstructionSet needs;
    std::string name;
    std::string features;
    std::string tuned_for;
  };
  Target base;
  std::vector<Variant> variants;  ///< Fastest first.
};

/// For a value of `--target`; empty means this machine's architecture. Throws sg::Error for an unknown one.
Platform platform_named(const std::string& name);

}  // namespace sgc::codegen
