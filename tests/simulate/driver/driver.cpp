// The part of CUDA's driver API that sg calls. A stream's work waits until someone asks for it, so that a missing wait
// shows. SG_STAND_IN_MEMORY is the card's size in bytes, and SG_STAND_IN_COUNTS names a file for the counts at exit.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <functional>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <utility>

#include "tests/simulate/driver/kernel.h"

namespace sg::stand_in {
namespace {

enum Result { Success, InvalidValue, OutOfMemory, NoDevice = 100, InvalidContext = 201, Failed = 700 };

using Work = std::function<void()>;

struct Stream {
  std::vector<Work> waiting;
  bool has_run_graph = false;
};

struct Module {
  std::string text;
  std::map<std::string, std::shared_ptr<Kernel>> kernels;
};

struct KernelNode {
  std::shared_ptr<Kernel>* function;
  std::array<unsigned, 3> blocks;
  std::array<unsigned, 3> threads;
  unsigned shared_bytes;
  void** arguments;
  void** extra;
};

/// A chain of launches.
using Graph = std::vector<Work>;

struct Card {
  std::mutex mutex;
  Memory memory;
  std::map<void*, Stream> streams{{nullptr, {}}};
  std::map<std::string, std::int64_t> counts;
  bool failed = false;  ///< As on a real card, a kernel's fault is for good.

  Stream& stream(void* handle) { return streams.at(reinterpret_cast<Address>(handle) == 1 ? nullptr : handle); }
};

/// A driver has to be global, and outlives everything that might call it.
Card& card() {
  static Card& only = *new Card;
  return only;
}

thread_local int contexts = 0;

[[gnu::destructor]] void write_counts() {
  const char* path = std::getenv("SG_STAND_IN_COUNTS");
  if (path == nullptr) return;
  std::ofstream file(path);
  for (const auto& [name, count] : card().counts) file << name << ' ' << count << '\n';
}

std::size_t capacity() {
  const char* bytes = std::getenv("SG_STAND_IN_MEMORY");
  return bytes != nullptr ? std::strtoull(bytes, nullptr, 10) : std::size_t{2} << 30;
}

int in_context(const std::function<Result()>& call) {
  const std::scoped_lock lock(card().mutex);
  if (contexts == 0) return InvalidContext;
  try {
    return card().failed ? Failed : call();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "stand-in driver: %s\n", error.what());
    card().failed = true;
    return Failed;
  }
}

Result finish(Stream& stream) {
  for (const Work& work : std::exchange(stream.waiting, {})) work();
  return Success;
}

Work launch_of(const KernelNode& node) {
  if (node.threads != std::array<unsigned, 3>{lanes, 1, 1} || node.blocks[0] == 0 || node.blocks[1] == 0 ||
      node.blocks[1] > 65535 || node.blocks[2] != 1)
    throw std::runtime_error("a launch has the wrong shape");
  std::vector<std::byte> parameters;
  for (void** argument = node.arguments; const std::size_t size : (*node.function)->parameter_sizes) {
    const auto* first = static_cast<const std::byte*>(*argument++);
    parameters.insert(parameters.end(), first, first + size);
  }
  return [kernel = *node.function, parameters, blocks = node.blocks]() mutable {
    const bool backwards = card().counts["launches"]++ % 3 == 0;
    card().counts[kernel->name]++;
    card().counts[kernel->name + "_bytes"] += kernel->run(card().memory, parameters, blocks[0], blocks[1], backwards);
  };
}

/// Null for the host's memory.
std::byte* device_bytes(Address address, std::size_t count) {
  const Memory::Block block = card().memory.find(address);
  if (block.size > 0 && !block.has(address, count)) throw std::runtime_error("a copy overruns its allocation");
  return block.size > 0 ? block.bytes + (address - block.first) : nullptr;
}

Result copy(Address to, Address from, std::size_t count, Stream& stream) {
  std::byte* target = device_bytes(to, count);
  const std::byte* source = device_bytes(from, count);
  const auto* host = reinterpret_cast<const std::byte*>(from);
  if (target == nullptr) {
    finish(stream);
    card().counts["downloaded"] += static_cast<std::int64_t>(count);
    std::memcpy(reinterpret_cast<void*>(to), source != nullptr ? source : host, count);
  } else if (source == nullptr) {
    card().counts["uploaded"] += static_cast<std::int64_t>(count);
    stream.waiting.emplace_back(
        [target, staged = std::vector(host, host + count)] { std::memcpy(target, staged.data(), staged.size()); });
  } else {
    stream.waiting.emplace_back([=] { std::memmove(target, source, count); });
  }
  return Success;
}

template <class T>
int destroy(T* object) {
  delete object;
  return Success;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): these are CUDA's names.
extern "C" {

/// Launches and bytes moved by a kernel's name, and "launches", "uploaded", "downloaded", "graph_streams", "used" and
/// "most_used".
std::int64_t sg_stand_in_count(const char* name) {
  const std::scoped_lock lock(card().mutex);
  return card().counts[name];
}

int cuGetErrorString(int result, const char** text) {
  *text = result == NoDevice ? "no CUDA-capable device is detected" : "the stand-in driver refused";
  return Success;
}

int cuInit(unsigned /*flags*/) {
  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  return visible != nullptr && *visible == 0 ? NoDevice : Success;
}

int cuDeviceGet(int* device, int ordinal) { return (*device = ordinal) == 0 ? Success : InvalidValue; }

int cuDeviceGetName(char* name, int length, int /*device*/) {
  std::snprintf(name, length, "stand-in GPU");
  return Success;
}

int cuDevicePrimaryCtxRetain(void** context, int /*device*/) {
  *context = &card();
  return Success;
}

int cuDevicePrimaryCtxRelease_v2(int /*device*/) { return Success; }

int cuCtxPushCurrent_v2(void* context) {
  contexts++;
  return context == &card() ? Success : InvalidContext;
}

int cuCtxPopCurrent_v2(void** context) {
  *context = &card();
  return contexts-- > 0 ? Success : InvalidContext;
}

int cuMemGetInfo_v2(std::size_t* free, std::size_t* total) {
  return in_context([&] {
    *total = capacity();
    *free = *total - std::min(*total, card().memory.used());
    return Success;
  });
}

int cuMemAlloc_v2(Address* address, std::size_t bytes) {
  return in_context([&] {
    if (bytes == 0) return InvalidValue;
    if (card().memory.used() + bytes > capacity()) return OutOfMemory;
    *address = card().memory.allocate(bytes);
    const std::int64_t used = card().counts["used"] = static_cast<std::int64_t>(card().memory.used());
    card().counts["most_used"] = std::max(card().counts["most_used"], used);
    return Success;
  });
}

int cuMemFree_v2(Address address) {
  return in_context([&] {
    for (auto& [handle, stream] : card().streams) finish(stream);
    if (!card().memory.release(address)) throw std::runtime_error("what is freed is no allocation");
    card().counts["used"] = static_cast<std::int64_t>(card().memory.used());
    return Success;
  });
}

int cuPointerGetAttributes(unsigned count, const int* attributes, void** answers, Address address) {
  return in_context([&] {
    constexpr int memory_type = 2;
    constexpr int device_ordinal = 9;
    const bool on_device = card().memory.find(address).size > 0;
    for (unsigned i = 0; i < count; i++)
      if (attributes[i] == memory_type)
        *static_cast<unsigned*>(answers[i]) = on_device ? 2 : 0;
      else if (attributes[i] == device_ordinal)
        *static_cast<int*>(answers[i]) = on_device ? 0 : -2;
      else
        return InvalidValue;
    return Success;
  });
}

int cuModuleLoadData(Module** module, const char* text) {
  return in_context([&] {
    *module = new Module{text};
    return Success;
  });
}

int cuModuleUnload(Module* module) { return destroy(module); }

int cuModuleGetFunction(std::shared_ptr<Kernel>** function, Module* module, const char* name) {
  return in_context([&] {
    *function = &module->kernels[name];
    if (!**function) **function = std::make_shared<Kernel>(parse_kernel(module->text, name));
    return Success;
  });
}

int cuStreamCreate(void** stream, unsigned /*flags*/) {
  return in_context([&] {
    card().streams[*stream = reinterpret_cast<void*>(16 * ++card().counts["streams"])];
    return Success;
  });
}

int cuStreamSynchronize(void* stream) {
  return in_context([&] { return finish(card().stream(stream)); });
}

int cuStreamDestroy_v2(void* stream) {
  return in_context([&] {
    finish(card().stream(stream));
    card().streams.erase(stream);
    return Success;
  });
}

int cuMemcpyAsync(Address to, Address from, std::size_t count, void* stream) {
  return in_context([&] { return copy(to, from, count, card().stream(stream)); });
}

int cuLaunchKernel(std::shared_ptr<Kernel>* function, unsigned columns, unsigned rows, unsigned layers, unsigned width,
                   unsigned height, unsigned depth, unsigned shared_bytes, void* stream, void** arguments,
                   void** extra) {
  return in_context([&] {
    card().stream(stream).waiting.push_back(
        launch_of({function, {columns, rows, layers}, {width, height, depth}, shared_bytes, arguments, extra}));
    return Success;
  });
}

int cuGraphCreate(Graph** graph, unsigned /*flags*/) {
  *graph = new Graph;
  return Success;
}

/// A node's handle is its number, from 1.
int cuGraphAddKernelNode(std::size_t* node, Graph* graph, const std::size_t* before, std::size_t count,
                         const KernelNode* parameters) {
  return in_context([&] {
    if (graph->empty() ? count != 0 : count != 1 || *before != graph->size()) return InvalidValue;
    graph->push_back(launch_of(*parameters));
    *node = graph->size();
    return Success;
  });
}

int cuGraphInstantiateWithFlags(Graph** instance, const Graph* graph, unsigned long long /*flags*/) {
  return in_context([&] {
    *instance = new Graph(*graph);
    return Success;
  });
}

int cuGraphLaunch(const Graph* instance, void* handle) {
  return in_context([&] {
    Stream& stream = card().stream(handle);
    if (!std::exchange(stream.has_run_graph, true)) card().counts["graph_streams"]++;
    stream.waiting.insert(stream.waiting.end(), instance->begin(), instance->end());
    return Success;
  });
}

int cuGraphDestroy(Graph* graph) { return destroy(graph); }
int cuGraphExecDestroy(Graph* instance) { return destroy(instance); }
}
// NOLINTEND(readability-identifier-naming)

}  // namespace sg::stand_in
