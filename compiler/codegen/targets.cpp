#include "compiler/codegen/targets.h"

#include <llvm/TargetParser/Triple.h>

#include <algorithm>

namespace sgc::codegen {

using sg::abi::InstructionSet;

Platform platform_named(const std::string& name) {
  // The runtime asks the CPU for the same features, in runtime/api/compiled_kernels.cpp.
  const std::string avx2 = "+avx2,+fma,+bmi,+bmi2";
  const Platform x86{{"x86_64-unknown-linux-gnu", "x86-64", ""},
                     {{InstructionSet::Avx512, "avx512", avx2 + ",+avx512f,+avx512bw,+avx512dq,+avx512vl", "x86-64-v4"},
                      {InstructionSet::Avx2, "avx2", avx2, "x86-64-v3"},
                      {InstructionSet::Baseline, "sse", "+sse2", "generic"}}};
  std::string text = name.empty() ? host_target().triple : name;
  std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::tolower(letter); });
  for (const Platform::Variant& variant : x86.variants)
    if (text == variant.name) return {x86.base, {variant}};

  if (text.starts_with("x86-64")) text[3] = '_';
  const llvm::Triple triple(llvm::Triple::normalize(text));
  if (text.find('-') == std::string::npos || (triple.isOSLinux() && !triple.isX32())) {
    if (triple.getArch() == llvm::Triple::x86_64) return x86;
    if (triple.getArch() == llvm::Triple::aarch64)
      return {{"aarch64-unknown-linux-gnu", "generic", "+neon"},
              {{InstructionSet::Baseline, "neon", "+neon", "generic"}}};
  }
  throw sg::Error("there is no target '" + name + "'; use x86-64, sse, avx2, avx512 or aarch64, which are for Linux");
}

}  // namespace sgc::codegen
