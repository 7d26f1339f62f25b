#include <algorithm>

#include "runtime/api/errors.h"
#include "runtime/api/linked.h"
#include "runtime/cuda/accelerator.h"

namespace sg::abi {
namespace {

class CompiledGpuCode final : public cuda::CodeSource {
 public:
  explicit CompiledGpuCode(std::vector<GpuCode> code) : code_(std::move(code)) {}

  std::vector<cuda::SweepCode> sweeps(std::span<const Record> programs, Numbers numbers, bool /*counting*/) override {
    const std::vector<GpuCode::Sweeps>& all = code_.at(static_cast<int>(numbers)).sweeps;
    std::vector<cuda::SweepCode> found;
    for (const Record& program : programs) {
      const auto first = std::ranges::find_if(all, [&](const auto& each) { return matches(each.shape, program); });
      if (first == all.end()) throw Mismatch(lacks_kernel);
      found.push_back({std::make_shared<RecordShape>(first->shape), first->code, first->count_code});
    }
    return found;
  }

  std::string_view helpers(cuda::HelperSet set, Numbers numbers) override {
    return code_.at(static_cast<int>(numbers)).helpers.at(static_cast<int>(set));
  }

 private:
  std::vector<GpuCode> code_;
};

std::shared_ptr<bp::Accelerator> make_gpu(const std::vector<GpuCode>& code) {
  return cuda::make_accelerator(std::make_shared<CompiledGpuCode>(code));
}

}  // namespace
}  // namespace sg::abi

extern "C" void sg_built_in_cuda(void* linked) { static_cast<sg::abi::Linked*>(linked)->make_gpu = sg::abi::make_gpu; }
