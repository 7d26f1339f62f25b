#include "runtime/cuda/driver.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include "runtime/support/error.h"

namespace sg::cuda {

Driver::Driver() {
  // Never closed: the driver keeps threads of its own.
  void* library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr)
    throw Error(
        fmt::format("there is no GPU to run on: NVIDIA's driver is not installed ({}); use --device cpu", dlerror()));
  const auto find = [&]<class Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(library, name));
    if (function == nullptr) throw Error(fmt::format("NVIDIA's driver is too old: it lacks {}", name));
  };
  find(error_text, "cuGetErrorString");
  find(init, "cuInit");
  find(get_device, "cuDeviceGet");
  find(device_name, "cuDeviceGetName");
  find(retain_context, "cuDevicePrimaryCtxRetain");
  find(release_context, "cuDevicePrimaryCtxRelease_v2");
  find(push_context, "cuCtxPushCurrent_v2");
  find(pop_context, "cuCtxPopCurrent_v2");
  find(memory_info, "cuMemGetInfo_v2");
  find(allocate, "cuMemAlloc_v2");
  find(free, "cuMemFree_v2");
  find(pointer_attributes, "cuPointerGetAttributes");
  find(load_module, "cuModuleLoadData");
  find(unload_module, "cuModuleUnload");
  find(get_function, "cuModuleGetFunction");
  find(create_stream, "cuStreamCreate");
  find(destroy_stream, "cuStreamDestroy_v2");
  find(synchronize, "cuStreamSynchronize");
  find(copy, "cuMemcpyAsync");
  find(launch, "cuLaunchKernel");
  find(create_graph, "cuGraphCreate");
  find(add_kernel_node, "cuGraphAddKernelNode");
  find(instantiate, "cuGraphInstantiateWithFlags");
  find(launch_graph, "cuGraphLaunch");
  find(destroy_graph, "cuGraphDestroy");
  find(destroy_instance, "cuGraphExecDestroy");
}

void Driver::check(int result, const char* doing) const {
  if (result == 0) return;
  const char* text = nullptr;
  error_text(result, &text);
  throw Error(fmt::format("cannot {}: {} (CUDA error {})", doing, text != nullptr ? text : "unknown cause", result));
}

}  // namespace sg::cuda
