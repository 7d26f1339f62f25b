#pragma once

#include "compiler/sgc/options.h"
#include "runtime/cuda/driver.h"
#include "runtime/inference/engine.h"

namespace sgc {

inline sg::Device device_named(const std::string& name) { return name == "cuda" ? sg::Device::Cuda : sg::Device::Cpu; }

/// Throws Error for a GPU without a driver, so that a batch says so once.
inline sg::EngineOptions engine_options(const RunOptions& options) {
  if (device_named(options.device) == sg::Device::Cuda) static_cast<void>(sg::cuda::Driver());
  return {sg::thread_pool(options.threads), static_cast<std::int64_t>(options.memory), device_named(options.device)};
}

inline sg::InferOptions infer_options(const RunOptions& options) {
  sg::InferOptions infer;
  infer.tolerance = options.tolerance.value_or(infer.tolerance);
  infer.max_sweeps = options.max_sweeps.value_or(infer.max_sweeps);
  return infer;
}

}  // namespace sgc
