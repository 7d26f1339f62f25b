#include "tests/differential/simulated_gpu.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <random>
#include <stdexcept>

#include "compiler/codegen/gpu_code.h"
#include "compiler/codegen/loader.h"
#include "runtime/cuda/accelerator.h"

namespace sg::oracle {
namespace {

class HostStream final : public cuda::Stream {
 public:
  explicit HostStream(std::uint64_t seed) : random_(seed) {}

  void run(std::span<const cuda::Launch> launches) override {
    for (const auto& [kernel, first, threads, count, stride, words] : launches) {
      const auto run_thread = reinterpret_cast<void (*)(Word, Word)>(kernel);
      const Word all = round_up(threads, cuda::block_threads);
      const bool reversed = random_() % 2 == 0;
      for (Word task = 0; task < count; task++)
        for (Word thread = 0; thread < all; thread++)
          run_thread(first + (reversed ? count - 1 - task : task) * stride, reversed ? all - 1 - thread : thread);
    }
  }
  void upload(Word to, std::span<const std::byte> from) override {
    std::ranges::copy(from, reinterpret_cast<std::byte*>(to));
  }
  void download(std::span<std::byte> to, Word from) override {
    std::copy_n(reinterpret_cast<const std::byte*>(from), to.size(), to.begin());
  }

 private:
  std::mt19937_64 random_;
};

class HostDevice final : public cuda::Device {
 public:
  HostDevice(std::uint64_t seed, Word memory) : seed_(seed), free_(memory) {}

  std::string name() override { return "simulated GPU"; }
  Word free_memory() override { return free_; }

  bool holds(const void* /*address*/) override { return false; }

  Word allocate(Word bytes) override {
    const std::scoped_lock lock(mutex_);
    if (bytes > free_) return 0;
    free_ -= bytes;
    std::vector<std::byte> block(bytes, std::byte{0xff});
    const Word address = address_of(block.data());
    blocks_.emplace(address, std::move(block));
    return address;
  }
  void release(Word address) noexcept override {
    const std::scoped_lock lock(mutex_);
    free_ += std::ssize(blocks_.extract(address).mapped());
  }

  Word kernel(std::string_view code, const char* name) override {
    const std::scoped_lock lock(mutex_);
    return reinterpret_cast<Word>(modules_.try_emplace(code.data(), std::string(code)).first->second.kernel(name));
  }

  std::unique_ptr<cuda::Stream> make_stream() override { return std::make_unique<HostStream>(seed_); }

 private:
  std::mutex mutex_;
  std::uint64_t seed_;
  std::atomic<Word> free_;
  std::map<Word, std::vector<std::byte>> blocks_;
  std::map<const char*, sgc::codegen::LoadedObject> modules_;
};

class SimulatedGpu final : public KernelSource {
 public:
  SimulatedGpu(std::uint64_t seed, Word memory)
      : gpu_(cuda::make_accelerator(shared_code(), [=] { return std::make_shared<HostDevice>(seed, memory); })) {}

  std::vector<SweepKernel> sweep_kernels(std::span<const Record>, SweepPass, Numbers) override {
    throw std::logic_error("an engine on a GPU asked for the CPU's kernels");
  }
  std::vector<Kernel> link_kernels(Numbers) override {
    throw std::logic_error("an engine on a GPU asked for the CPU's kernels");
  }
  std::shared_ptr<bp::Accelerator> gpu() override { return gpu_; }

 private:
  static std::shared_ptr<cuda::CodeSource> shared_code() {
    static const std::shared_ptr<cuda::CodeSource> code = sgc::make_gpu_jit({}, sgc::GpuOutput::HostObject);
    return code;
  }

  std::shared_ptr<bp::Accelerator> gpu_;
};

}  // namespace

std::shared_ptr<KernelSource> simulated_gpu(std::uint64_t seed, Word memory) {
  return std::make_shared<SimulatedGpu>(seed, memory);
}

}  // namespace sg::oracle
