#pragma once

#include <array>
#include <cstddef>

#include "runtime/inference/number.h"

namespace sg::cuda {

/// The part of the CUDA driver's API that is used, found at run time so that no toolkit is needed to build or to run.
struct Driver {
  using Handle = void*;
  static constexpr int out_of_memory = 2;

  /// CUDA_KERNEL_NODE_PARAMS_v1.
  struct KernelNode {
    Handle function;
    std::array<unsigned, 3> blocks;
    std::array<unsigned, 3> threads;
    unsigned shared_bytes;
    void** arguments;
    void** extra;
  };

  /// Throws Error if the driver is missing or too old.
  Driver();

  /// Throws Error, saying what was being done, unless the result is success.
  void check(int result, const char* doing) const;

  int (*error_text)(int, const char**);
  int (*init)(unsigned);
  int (*get_device)(int*, int);
  int (*device_name)(char*, int, int);
  int (*retain_context)(Handle*, int);
  int (*release_context)(int);
  int (*push_context)(Handle);
  int (*pop_context)(Handle*);
  int (*memory_info)(std::size_t*, std::size_t*);
  int (*allocate)(Word*, std::size_t);
  int (*free)(Word);
  int (*pointer_attributes)(unsigned, int*, void**, Word);
  int (*load_module)(Handle*, const void*);
  int (*unload_module)(Handle);
  int (*get_function)(Handle*, Handle, const char*);
  int (*create_stream)(Handle*, unsigned);
  int (*destroy_stream)(Handle);
  int (*synchronize)(Handle);
  int (*copy)(Word, Word, std::size_t, Handle);
  int (*launch)(Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, Handle, void**, void**);
  int (*create_graph)(Handle*, unsigned);
  int (*add_kernel_node)(Handle*, Handle, const Handle*, std::size_t, const KernelNode*);
  int (*instantiate)(Handle*, Handle, unsigned long long);
  int (*launch_graph)(Handle, Handle);
  int (*destroy_graph)(Handle);
  int (*destroy_instance)(Handle);
};

}  // namespace sg::cuda
