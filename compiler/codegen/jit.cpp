#include "compiler/codegen/jit.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <list>
#include <mutex>

#include "compiler/codegen/gpu_code.h"
#include "compiler/codegen/kernel_cache.h"
#include "compiler/codegen/loader.h"
#include "compiler/codegen/machine_code.h"
#include "compiler/lower/lower.h"
#include "compiler/lower/specialise.h"
#include "runtime/api/archive.h"
#include "runtime/cuda/accelerator.h"

namespace sgc {
namespace {

constexpr const char* entry_point = "kernel";
constexpr std::size_t kernels_kept = 16;

class Jit final : public sg::KernelSource {
 public:
  explicit Jit(const std::filesystem::path& cache_folder)
      : cache_(cache_folder), gpu_(sg::cuda::make_accelerator(make_gpu_jit(cache_folder))) {}

  std::vector<sg::SweepKernel> sweep_kernels(std::span<const sg::Record> programs, sg::SweepPass pass,
                                             sg::Numbers numbers) override {
    auto& [mutex, recent] = sweeps_[static_cast<int>(numbers)][static_cast<int>(pass)];
    const std::scoped_lock lock(mutex);
    std::vector<sg::SweepKernel> kernels;
    for (const sg::RecordShape& shape : lower::specialise(programs, pass, numbers)) {
      const auto found = std::ranges::find_if(recent, [&](const auto& kernel) { return kernel->shape == shape; });
      if (found != recent.end()) {
        recent.splice(recent.begin(), recent, found);
      } else {
        const std::string object = object_for(sg::abi::to_bytes(std::string("sweep"), numbers, pass, shape),
                                              [&] { return lower::sweep_kernel(shape, pass, numbers); });
        recent.push_front(std::make_shared<Sweep>(shape, object));
      }
      // An engine holds the shape, and with it the code.
      const std::shared_ptr<const Sweep>& kernel = recent.front();
      kernels.push_back({{kernel, &kernel->shape}, kernel->code.kernel(entry_point)});
    }
    if (recent.size() > kernels_kept) recent.resize(kernels_kept);
    return kernels;
  }

  std::vector<sg::Kernel> link_kernels(sg::Numbers numbers) override {
    auto& [mutex, loaded] = links_[static_cast<int>(numbers)];
    const std::scoped_lock lock(mutex);
    while (loaded.size() < sg::link_passes) {
      const auto pass = static_cast<sg::LinkPass>(loaded.size());
      loaded.emplace_back(object_for(sg::abi::to_bytes(std::string("link"), numbers, pass),
                                     [&] { return lower::link_kernel(pass, numbers); }));
    }
    std::vector<sg::Kernel> kernels;
    for (const codegen::LoadedObject& code : loaded) kernels.push_back(code.kernel(entry_point));
    return kernels;
  }

  std::shared_ptr<sg::bp::Accelerator> gpu() override { return gpu_; }

 private:
  struct Sweep {
    Sweep(sg::RecordShape compiled_in, const std::string& object) : shape(std::move(compiled_in)), code(object) {}
    sg::RecordShape shape;
    codegen::LoadedObject code;
  };

  /// Kernels of one kind. Each shelf has its own lock, so that the kinds compile side by side.
  template <class Item>
  struct Shelf {
    std::mutex mutex;
    std::list<Item> items;
  };

  std::string object_for(const std::string& description, const std::function<ir::Kernel()>& lowered) {
    return cache_.find_or_make(sg::abi::to_bytes(codegen::build_fingerprint, target_, description),
                               [&] { return compile(lowered(), entry_point, target_, codegen::Output::Object); });
  }

  codegen::Target target_ = codegen::host_target();
  codegen::KernelCache cache_;
  std::shared_ptr<sg::bp::Accelerator> gpu_;
  std::array<std::array<Shelf<std::shared_ptr<const Sweep>>, sg::sweep_passes>, sg::all_numbers.size()> sweeps_;
  std::array<Shelf<codegen::LoadedObject>, sg::all_numbers.size()> links_;
};

}  // namespace

std::filesystem::path default_cache_folder() {
  if (const char* chosen = std::getenv("SG_CACHE_DIR")) return chosen;
  const std::filesystem::path user = codegen::user_cache_folder();
  return user.is_absolute() ? user / "sg" : "";
}

std::shared_ptr<sg::KernelSource> make_jit(const std::filesystem::path& cache_folder) {
  return std::make_shared<Jit>(cache_folder);
}

}  // namespace sgc
