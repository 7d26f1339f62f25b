#include "compiler/codegen/jit.h"

#include <algorithm>
#include <array>
#include <list>
#include <mutex>

#include "compiler/codegen/loader.h"
#include "compiler/codegen/machine_code.h"
#include "compiler/lower/lower.h"
#include "compiler/lower/specialise.h"

namespace sgc {
namespace {

class Jit final : public sg::KernelSource {
 public:
  std::vector<sg::SweepKernel> sweep_kernels(std::span<const sg::Record> programs, sg::SweepPass pass,
                                             sg::Numbers numbers) override {
    Shelf& shelf = sweeps_[static_cast<int>(numbers)][static_cast<int>(pass)];
    const std::scoped_lock lock(shelf.mutex);
    std::vector<sg::SweepKernel> kernels;
    for (sg::RecordShape& shape : lower::specialise(programs, pass, numbers)) {
      const auto found =
          std::ranges::find_if(shelf.kernels, [&](const sg::SweepKernel& kernel) { return *kernel.shape == shape; });
      if (found != shelf.kernels.end()) {
        kernels.push_back(*found);
        continue;
      }
      const sg::Kernel run = load(lower::sweep_kernel(shape, pass, numbers), shelf);
      kernels.push_back(shelf.kernels.emplace_back(std::make_shared<sg::RecordShape>(std::move(shape)), run));
    }
    return kernels;
  }

  std::vector<sg::Kernel> link_kernels(sg::Numbers numbers) override {
    Shelf& shelf = links_[static_cast<int>(numbers)];
    const std::scoped_lock lock(shelf.mutex);
    std::vector<sg::Kernel> kernels(sg::link_passes);
    for (std::size_t pass = 0; pass < kernels.size(); pass++) {
      if (pass == shelf.kernels.size())
        shelf.kernels.emplace_back(nullptr, load(lower::link_kernel(static_cast<sg::LinkPass>(pass), numbers), shelf));
      kernels[pass] = shelf.kernels[pass].run;
    }
    return kernels;
  }

 private:
  /// Kernels of one kind. Each shelf has its own lock, so that the kinds compile side by side.
  struct Shelf {
    std::mutex mutex;
    std::vector<sg::SweepKernel> kernels;
    std::list<codegen::LoadedObject> objects;
  };

  sg::Kernel load(const ir::Kernel& kernel, Shelf& shelf) const {
    return shelf.objects.emplace_back(compile(kernel, kernel.name, target_, codegen::Output::Object))
        .kernel(kernel.name);
  }

  codegen::Target target_ = codegen::host_target();
  std::array<std::array<Shelf, sg::sweep_passes>, 2> sweeps_;
  std::array<Shelf, 2> links_;
};

}  // namespace

std::shared_ptr<sg::KernelSource> make_jit() { return std::make_shared<Jit>(); }

}  // namespace sgc
