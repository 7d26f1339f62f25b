#include "runtime/cuda/device.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <vector>

#include "runtime/cuda/driver.h"
#include "runtime/support/error.h"

namespace sg::cuda {
namespace {

using Handle = Driver::Handle;

struct Context {
  Context() {
    constexpr const char* finding = "find a GPU to run on (--device cpu needs none)";
    driver.check(driver.init(0), finding);
    driver.check(driver.get_device(&device, 0), finding);
    driver.check(driver.retain_context(&handle, device), "open the GPU");
  }
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context() { driver.release_context(device); }

  Driver driver;
  int device = 0;
  Handle handle = nullptr;
};

/// Makes the context the calling thread's, and gives the host its own back afterwards.
class Current {
 public:
  explicit Current(const Context& context) : driver_(context.driver) { driver_.push_context(context.handle); }
  Current(const Current&) = delete;
  Current& operator=(const Current&) = delete;
  ~Current() {
    Handle popped = nullptr;
    driver_.pop_context(&popped);
  }
  const Driver* operator->() const { return &driver_; }

 private:
  const Driver& driver_;
};

class CudaStream final : public Stream {
 public:
  explicit CudaStream(const Context& context) : context_(context) {
    constexpr unsigned non_blocking = 1;
    const Current cuda(context_);
    cuda->check(cuda->create_stream(&stream_, non_blocking), "open a stream on the GPU");
  }
  ~CudaStream() override {
    const Current cuda(context_);
    cuda->synchronize(stream_);
    forget_graphs(cuda);
    cuda->destroy_stream(stream_);
  }

  /// A list of launches that comes a second time becomes a graph, which halves the gaps between small kernels.
  void run(std::span<const Launch> launches) override {
    constexpr std::size_t shortest_graph = 4;
    constexpr std::size_t most_graphs = 64;
    const Current cuda(context_);
    if (launches.size() < shortest_graph) return cuda->check(launch(cuda, launches), running);
    if (graphs_.size() > most_graphs) forget_graphs(cuda);
    const auto [known, fresh] = graphs_.try_emplace({launches.begin(), launches.end()}, nullptr);
    if (fresh) return cuda->check(launch(cuda, launches), running);
    if (known->second == nullptr) known->second = record(cuda, launches);
    cuda->check(cuda->launch_graph(known->second, stream_), running);
  }

  void upload(Word to, std::span<const std::byte> from) override {
    const Current cuda(context_);
    cuda->check(cuda->copy(to, address_of(from.data()), from.size(), stream_), "copy to the GPU");
  }

  void download(std::span<std::byte> to, Word from) override {
    const Current cuda(context_);
    if (!to.empty()) cuda->check(cuda->copy(address_of(to.data()), from, to.size(), stream_), running);
    cuda->check(cuda->synchronize(stream_), running);
  }

 private:
  static constexpr const char* running = "run a kernel on the GPU";

  /// Stops at the first failure, and returns it.
  template <class Visit>
  static int for_each_node(std::span<const Launch> launches, const Visit& visit) {
    constexpr Word most_tasks = 65535;
    for (Launch each : launches)
      for (; each.count > 0; each.count -= most_tasks, each.task += most_tasks * each.stride) {
        std::array<void*, 3> arguments{&each.task, &each.stride,
                                       each.words ? const_cast<Word*>(each.words->data()) : nullptr};
        if (const int result =
                visit(Driver::KernelNode{.function = reinterpret_cast<Handle>(each.kernel),
                                         .blocks = {static_cast<unsigned>(divide_up(each.threads, block_threads)),
                                                    static_cast<unsigned>(std::min(each.count, most_tasks)), 1},
                                         .threads = {block_threads, 1, 1},
                                         .arguments = arguments.data()}))
          return result;
      }
    return 0;
  }

  [[nodiscard]] int launch(const Current& cuda, std::span<const Launch> launches) const {
    return for_each_node(launches, [&](const Driver::KernelNode& node) {
      return cuda->launch(node.function, node.blocks[0], node.blocks[1], 1, block_threads, 1, 1, 0, stream_,
                          node.arguments, nullptr);
    });
  }

  /// Node by node, since capturing a stream would fail whenever another thread waited for the whole GPU.
  [[nodiscard]] static Handle record(const Current& cuda, std::span<const Launch> launches) {
    constexpr const char* recording = "record a graph of kernels";
    Handle graph = nullptr;
    cuda->check(cuda->create_graph(&graph, 0), recording);
    Handle last = nullptr;
    int result = for_each_node(launches, [&](const Driver::KernelNode& node) {
      Handle before = last;
      return cuda->add_kernel_node(&last, graph, before != nullptr ? &before : nullptr, before != nullptr ? 1 : 0,
                                   &node);
    });
    Handle instance = nullptr;
    if (result == 0) result = cuda->instantiate(&instance, graph, 0);
    cuda->destroy_graph(graph);
    cuda->check(result, recording);
    return instance;
  }

  void forget_graphs(const Current& cuda) {
    for (const auto& [launches, instance] : graphs_)
      if (instance != nullptr) cuda->destroy_instance(instance);
    graphs_.clear();
  }

  const Context& context_;
  Handle stream_ = nullptr;
  std::map<std::vector<Launch>, Handle> graphs_;
};

class CudaDevice final : public Device {
 public:
  ~CudaDevice() override {
    const Current cuda(context_);
    for (const auto& [code, module] : modules_)
      if (module != nullptr) cuda->unload_module(module);
  }

  std::string name() override {
    std::array<char, 256> text{};
    context_.driver.check(context_.driver.device_name(text.data(), text.size() - 1, context_.device), "name the GPU");
    return text.data();
  }

  Word free_memory() override {
    const Current cuda(context_);
    std::size_t free = 0;
    std::size_t total = 0;
    cuda->check(cuda->memory_info(&free, &total), "measure the GPU's memory");
    return static_cast<Word>(free);
  }

  bool holds(const void* address) override {
    constexpr int memory_type = 2;
    constexpr int device_ordinal = 9;
    constexpr unsigned device_memory = 2;
    constexpr Word default_stream = 1;
    const Current cuda(context_);
    unsigned type = 0;
    int ordinal = 0;
    std::array asked{memory_type, device_ordinal};
    std::array<void*, 2> answers{&type, &ordinal};
    cuda->check(cuda->pointer_attributes(asked.size(), asked.data(), answers.data(), address_of(address)),
                "tell where an array lies");
    if (type != device_memory) return false;
    if (ordinal != 0)
      throw Error(fmt::format("an array lies on GPU {}, but sg runs on GPU 0; CUDA_VISIBLE_DEVICES chooses that card",
                              ordinal));
    cuda->check(cuda->synchronize(reinterpret_cast<Handle>(default_stream)), "wait for the GPU's default stream");
    return true;
  }

  Word allocate(Word bytes) override {
    const Current cuda(context_);
    Word address = 0;
    const int result = cuda->allocate(&address, bytes);
    if (result == Driver::out_of_memory) return 0;
    cuda->check(result, "allocate on the GPU");
    return address;
  }

  void release(Word address) noexcept override { Current(context_)->free(address); }

  Word kernel(std::string_view code, const char* name) override {
    const Current cuda(context_);
    const std::scoped_lock lock(mutex_);
    Handle& module = modules_[code.data()];
    if (module == nullptr) cuda->check(cuda->load_module(&module, code.data()), "load the kernels on the GPU");
    Handle function = nullptr;
    cuda->check(cuda->get_function(&function, module, name), "find a kernel on the GPU");
    return address_of(function);
  }

  std::unique_ptr<Stream> make_stream() override { return std::make_unique<CudaStream>(context_); }

 private:
  Context context_;
  std::mutex mutex_;
  std::map<const char*, Handle> modules_;
};

}  // namespace

std::shared_ptr<Device> open_device() { return std::make_shared<CudaDevice>(); }

}  // namespace sg::cuda
