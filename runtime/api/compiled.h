#pragma once

#include <sg/types.h>

#include <cstdint>
#include <map>

#include "runtime/data_models/weights.h"
#include "runtime/grammar/model.h"
#include "runtime/inference/kernels.h"

/// What a library from `sgc compile` exports. The first two words keep their places in every version.
struct sg_compiled {  // NOLINT(readability-identifier-naming)
  std::uint64_t abi_version;
  std::uint64_t layout;     ///< The compiler's layout_fingerprint.
  std::uint64_t signature;  ///< Of the names that its header declares.
  std::uint64_t size;
  const char* bundle;         ///< A Bundle, as archive.h writes it.
  const sg::Kernel* kernels;  ///< One for each of the bundle's entries.
};

namespace sg::abi {

/// A hash of the definitions that generated code shares with the runtime.
extern const std::uint64_t layout_fingerprint;

/// Each includes those before it. Every CPU of an architecture runs its Baseline.
enum class InstructionSet { Baseline, Avx2, Avx512 };

struct KernelEntry {
  InstructionSet needs = InstructionSet::Baseline;
  Numbers numbers = Numbers::Float;
  int pass = 0;    ///< A SweepPass, or a LinkPass if there is no shape.
  int shape = -1;  ///< Into Bundle::shapes.
};

/// Modules of PTX in one number type.
struct GpuCode {
  struct Sweeps {
    RecordShape shape;
    std::string code;
    std::string count_code;
  };
  std::vector<std::string> helpers;  ///< By cuda::HelperSet.
  std::vector<Sweeps> sweeps;        ///< The first that fits is the fastest.
};

struct Bundle {
  Grammar grammar;
  Settings settings;
  std::map<std::string, WeightsFile> weights;  ///< By weights_path().
  std::vector<RecordShape> shapes;
  std::vector<KernelEntry> kernels;  ///< The first that fits is the fastest.
  std::vector<GpuCode> gpu;          ///< By Numbers; empty without `--device cuda`.
};

}  // namespace sg::abi
