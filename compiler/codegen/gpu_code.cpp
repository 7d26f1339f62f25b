#include "compiler/codegen/gpu_code.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <list>
#include <mutex>

#include "compiler/codegen/emit.h"
#include "compiler/codegen/kernel_cache.h"
#include "compiler/codegen/machine_code.h"
#include "compiler/lower/specialise.h"
#include "compiler/lower/thread_kernels.h"
#include "runtime/api/archive.h"
#include "runtime/inference/cell_program.h"

namespace sgc {
namespace {

using sg::Numbers;
using sg::cuda::HelperSet;

/// The driver compiles this PTX for any GPU from Turing on.
std::string compile(const std::vector<ir::Kernel>& kernels, GpuOutput output = GpuOutput::Ptx) {
  const bool ptx = output == GpuOutput::Ptx;
  return compile_module("threads",
                        ptx ? codegen::Target{"nvptx64-nvidia-cuda", "sm_75", "+ptx70"} : codegen::host_target(),
                        ptx ? codegen::Output::Assembly : codegen::Output::Object, [&](llvm::Module& module) {
                          for (const ir::Kernel& kernel : kernels)
                            codegen::emit_thread_kernel(kernel, kernel.name, module);
                        });
}

std::vector<sg::RecordShape> distinct(const std::vector<sg::RecordShape>& shapes) {
  std::vector<sg::RecordShape> found;
  for (const sg::RecordShape& shape : shapes)
    if (std::ranges::find(found, shape) == found.end()) found.push_back(shape);
  return found;
}

class GpuJit final : public sg::cuda::CodeSource {
 public:
  GpuJit(const std::filesystem::path& cache_folder, GpuOutput output) : cache_(cache_folder), output_(output) {}

  std::vector<sg::cuda::SweepCode> sweeps(std::span<const sg::Record> programs, Numbers numbers,
                                          bool counting) override {
    const std::scoped_lock lock(mutex_);
    std::vector<sg::cuda::SweepCode>& known = sweeps_[static_cast<int>(numbers)];
    std::vector<sg::cuda::SweepCode> codes;
    for (sg::RecordShape& shape : lower::thread_shapes(programs, numbers)) {
      auto found = std::ranges::find_if(known, [&](const sg::cuda::SweepCode& code) { return *code.shape == shape; });
      if (found == known.end()) {
        const std::string_view code = sweep_module(shape, numbers, false);
        found = known.insert(found, {std::make_shared<sg::RecordShape>(std::move(shape)), code});
      }
      if (counting && found->count_code.empty()) found->count_code = sweep_module(*found->shape, numbers, true);
      codes.push_back(*found);
    }
    return codes;
  }

  std::string_view helpers(HelperSet set, Numbers numbers) override {
    const std::scoped_lock lock(mutex_);
    std::string_view& code = helpers_[static_cast<int>(numbers)][static_cast<int>(set)];
    if (code.empty())
      code = module_for(sg::abi::to_bytes(std::string("helpers"), set, numbers),
                        [&] { return lower::thread_helpers(set, numbers); });
    return code;
  }

 private:
  std::string_view module_for(const std::string& description, const std::function<std::vector<ir::Kernel>()>& lowered) {
    return modules_.emplace_back(
        cache_.find_or_make(sg::abi::to_bytes(codegen::build_fingerprint, std::string("gpu"), output_, description),
                            [&] { return compile(lowered(), output_); }));
  }

  std::string_view sweep_module(const sg::RecordShape& shape, Numbers numbers, bool counting) {
    return module_for(sg::abi::to_bytes(std::string("sweeps"), shape, numbers, counting),
                      [&] { return lower::thread_sweeps(shape, numbers, counting); });
  }

  codegen::KernelCache cache_;
  GpuOutput output_;
  std::mutex mutex_;
  std::list<std::string> modules_;
  std::array<std::vector<sg::cuda::SweepCode>, sg::all_numbers.size()> sweeps_;
  std::array<std::array<std::string_view, 3>, sg::all_numbers.size()> helpers_;
};

}  // namespace

std::unique_ptr<sg::cuda::CodeSource> make_gpu_jit(const std::filesystem::path& cache_folder, GpuOutput output) {
  return std::make_unique<GpuJit>(cache_folder, output);
}

std::vector<sg::abi::GpuCode> gpu_library(const sg::Model& model) {
  const sg::Schedule schedule = sg::make_schedule(model, false, true);
  std::vector<sg::abi::GpuCode> library;
  for (const Numbers numbers : sg::all_numbers) {
    sg::abi::GpuCode& code = library.emplace_back();
    for (const HelperSet set : {HelperSet::Common, HelperSet::WideSlots, HelperSet::Arrays})
      if (set != HelperSet::Arrays || numbers == Numbers::Float)
        code.helpers.push_back(compile(lower::thread_helpers(set, numbers)));
    std::vector<sg::RecordShape> shapes = lower::thread_shapes(cell_programs(model, schedule, numbers), numbers);
    shapes.push_back(lower::generic_shape());
    for (const sg::RecordShape& shape : distinct(shapes))
      code.sweeps.push_back({shape, compile(lower::thread_sweeps(shape, numbers, false)),
                             compile(lower::thread_sweeps(shape, numbers, true))});
  }
  return library;
}

std::string dump_ptx(const sg::Model& model) {
  const sg::Schedule schedule = sg::make_schedule(model, false, true);
  std::vector<ir::Kernel> all;
  for (const Numbers numbers : sg::all_numbers) {
    const auto add = [&](std::vector<ir::Kernel> kernels, const std::string& suffix) {
      for (ir::Kernel& kernel : kernels) all.emplace_back(std::move(kernel)).name += suffix + "_" + name_of(numbers);
    };
    const auto shapes = distinct(lower::thread_shapes(cell_programs(model, schedule, numbers), numbers));
    for (std::size_t index = 0; index < shapes.size(); index++)
      for (const bool counting : {false, true})
        add(lower::thread_sweeps(shapes[index], numbers, counting), fmt::format("_{}", index));
    add(lower::thread_helpers(HelperSet::Common, numbers), "");
    if (!schedule.links.empty()) add(lower::thread_helpers(HelperSet::WideSlots, numbers), "");
    if (numbers == Numbers::Float) add(lower::thread_helpers(HelperSet::Arrays, numbers), "");
  }
  return compile(all);
}

}  // namespace sgc
