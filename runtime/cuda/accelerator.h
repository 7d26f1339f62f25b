#pragma once

#include <functional>
#include <memory>

#include "runtime/cuda/code.h"
#include "runtime/cuda/device.h"

namespace sg::cuda {

/// What a KernelSource returns as its gpu(). The device is opened when the first solver is made.
std::shared_ptr<bp::Accelerator> make_accelerator(std::shared_ptr<CodeSource> code,
                                                  std::function<std::shared_ptr<Device>()> open = open_device);

}  // namespace sg::cuda
