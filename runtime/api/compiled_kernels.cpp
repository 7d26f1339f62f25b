#include <algorithm>

#include "runtime/api/errors.h"
#include "runtime/api/linked.h"

namespace sg::abi {
namespace {

/// The features are those that compiler/codegen/targets.cpp turns on.
InstructionSet host_instructions() {
#if defined(__x86_64__)
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi") ||
      !__builtin_cpu_supports("bmi2"))
    return InstructionSet::Baseline;
  const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
  return avx512 ? InstructionSet::Avx512 : InstructionSet::Avx2;
#else
  return InstructionSet::Baseline;
#endif
}

class CompiledKernels final : public KernelSource {
 public:
  CompiledKernels(const Bundle& bundle, const Kernel* code, const Linked& linked)
      : gpu_(linked.make_gpu != nullptr && !bundle.gpu.empty() ? linked.make_gpu(bundle.gpu) : nullptr) {
    std::vector<std::shared_ptr<const RecordShape>> shapes;
    shapes.reserve(bundle.shapes.size());
    for (const RecordShape& shape : bundle.shapes) shapes.push_back(std::make_shared<RecordShape>(shape));
    const InstructionSet host = host_instructions();
    for (std::size_t i = 0; i < bundle.kernels.size(); i++)
      if (const KernelEntry& entry = bundle.kernels[i]; entry.needs <= host)
        usable_.push_back({entry, {entry.shape >= 0 ? shapes.at(entry.shape) : nullptr, code[i]}});
    if (usable_.empty())
      throw Mismatch("this CPU lacks the instructions that the grammar was compiled for; use --target x86-64");
  }

  std::vector<SweepKernel> sweep_kernels(std::span<const Record> programs, SweepPass pass, Numbers numbers) override {
    std::vector<SweepKernel> kernels;
    for (const Record& program : programs) kernels.push_back(find(numbers, static_cast<int>(pass), &program));
    return kernels;
  }

  std::vector<Kernel> link_kernels(Numbers numbers) override {
    std::vector<Kernel> kernels(link_passes);
    for (int pass = 0; pass < link_passes; pass++) kernels[pass] = find(numbers, pass, nullptr).run;
    return kernels;
  }

  std::shared_ptr<bp::Accelerator> gpu() override { return gpu_; }

 private:
  [[nodiscard]] SweepKernel find(Numbers numbers, int pass, const Record* program) const {
    for (const auto& [entry, kernel] : usable_)
      if (entry.numbers == numbers && entry.pass == pass &&
          (program != nullptr ? kernel.shape && matches(*kernel.shape, *program) : !kernel.shape))
        return kernel;
    throw Mismatch(lacks_kernel);
  }

  std::vector<std::pair<KernelEntry, SweepKernel>> usable_;
  std::shared_ptr<bp::Accelerator> gpu_;
};

}  // namespace

std::shared_ptr<KernelSource> compiled_kernels(const Bundle& bundle, const Kernel* code, const Linked& linked) {
  return std::make_shared<CompiledKernels>(bundle, code, linked);
}

}  // namespace sg::abi
