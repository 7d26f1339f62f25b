#include "runtime/cuda/accelerator.h"

#include <mutex>

#include "runtime/cuda/arrays.h"
#include "runtime/cuda/solver.h"

namespace sg::cuda {
namespace {

class Gpu final : public bp::Accelerator {
 public:
  Gpu(std::shared_ptr<CodeSource> code, std::function<std::shared_ptr<Device>()> open)
      : code_(std::move(code)), open_(std::move(open)) {}

  std::unique_ptr<bp::Propagation> make_solver(const Model& model, const Schedule& schedule, const Extent& extent,
                                               Numbers numbers, bp::MemoryBudget& budget) override {
    return std::make_unique<Solver>(model, schedule, extent, numbers, budget, *device(), *code_);
  }

  std::shared_ptr<GpuArrays> make_arrays() override { return std::make_shared<Arrays>(device(), code_); }
  Word free_memory() override { return device()->free_memory(); }

 private:
  std::shared_ptr<Device> device() {
    const std::scoped_lock lock(mutex_);
    if (!device_) device_ = open_();
    return device_;
  }

  std::shared_ptr<CodeSource> code_;
  std::function<std::shared_ptr<Device>()> open_;
  std::mutex mutex_;
  std::shared_ptr<Device> device_;
};

}  // namespace

std::shared_ptr<bp::Accelerator> make_accelerator(std::shared_ptr<CodeSource> code,
                                                  std::function<std::shared_ptr<Device>()> open) {
  return std::make_shared<Gpu>(std::move(code), std::move(open));
}

}  // namespace sg::cuda
