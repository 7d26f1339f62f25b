// Arrays on a GPU, which cross as DLPack capsules. sg/_dlpack.py has the rest of the protocol.
#include "compiler/python/dlpack.h"

#include <numeric>

#include "compiler/python/bindings.h"
#include "runtime/api/engine_handle.h"
#include "runtime/api/errors.h"

namespace sgc::python {
namespace {

using dlpack::Tensor;
using dlpack::Type;

constexpr const char* unused = "dltensor";
constexpr const char* used = "used_dltensor";

void give_back(void* tensor) {
  auto* managed = static_cast<Tensor*>(tensor);
  if (managed->deleter != nullptr) managed->deleter(managed);
}

/// An sg_type, or -1.
int type_of(Type type) {
  const unsigned bytes = type.bits / 8U;
  if (type.lanes != 1 || type.bits % 8 != 0 || !std::has_single_bit(bytes) || bytes > sizeof(double)) return -1;
  if (type.code == Type::Float && bytes >= sizeof(float)) return bytes == sizeof(float) ? SG_FLOAT32 : SG_FLOAT64;
  if (type.code != Type::Signed && type.code != Type::Unsigned && type.code != Type::Boolean) return -1;
  return SG_UINT8 + 2 * std::countr_zero(bytes) + (type.code == Type::Signed ? 1 : 0);
}

/// Takes a tensor over. Returns what keeps it alive, then its address, type, shape and strides in bytes.
py::tuple borrow(const py::capsule& capsule) {
  auto* managed = static_cast<Tensor*>(PyCapsule_GetPointer(capsule.ptr(), unused));
  if (managed == nullptr || PyCapsule_SetName(capsule.ptr(), used) != 0) throw py::error_already_set();
  const py::capsule owner(managed, give_back);
  const Tensor& tensor = *managed;
  const sg::abi::Shape shape(tensor.shape, tensor.shape + tensor.rank);
  sg::abi::Shape strides(shape.size());
  for (std::int64_t axis = tensor.rank - 1, packed = 1; axis >= 0; packed *= shape[axis--])
    strides[axis] = (tensor.strides != nullptr ? tensor.strides[axis] : packed) * (tensor.type.bits / 8);
  return py::make_tuple(owner, reinterpret_cast<std::uintptr_t>(tensor.data) + tensor.byte_offset, type_of(tensor.type),
                        shape, strides);
}

/// Turns the runtime's exceptions into the API's.
void guarded(const std::function<void()>& work) {
  without_gil([&] { api::check(sg::abi::guard(work)); });
}

/// Copies share the values.
struct GpuFloats {
  GpuFloats(std::shared_ptr<sg::GpuArrays> its_gpu, sg::abi::Shape its_shape)
      : gpu(std::move(its_gpu)), shape(std::move(its_shape)) {
    guarded([&] { gpu->resize(floats, std::reduce(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies())); });
  }

  void copy_to(float* to) const {
    guarded([&] {
      gpu->holds(floats.values.data());  // Whoever shares them may still be writing.
      gpu->copy({to, floats.values.size()}, floats.values);
    });
  }

  std::shared_ptr<sg::GpuArrays> gpu;
  sg::abi::Shape shape;
  sg::GpuFloats floats;
};

/// It holds nothing of Python's, so a consumer may give it back on any thread, at any time.
struct Export {
  std::shared_ptr<void> owner;
  sg::abi::Shape shape;
  sg::abi::Shape strides;
  Tensor managed{};
};

py::capsule to_capsule(const GpuFloats& array) {
  auto kept = std::make_unique<Export>(array.floats.owner, array.shape, array.shape);
  std::exclusive_scan(array.shape.rbegin(), array.shape.rend(), kept->strides.rbegin(), std::int64_t{1},
                      std::multiplies());
  kept->managed = {.data = array.floats.values.data(),
                   .device_type = dlpack::cuda,
                   .rank = static_cast<int>(array.shape.size()),
                   .type = {Type::Float, 32, 1},
                   .shape = kept->shape.data(),
                   .strides = kept->strides.data(),
                   .context = kept.get(),
                   .deleter = [](Tensor* self) { delete static_cast<Export*>(self->context); }};
  const py::capsule capsule(&kept->managed, unused, [](PyObject* self) {
    if (PyCapsule_IsValid(self, unused) != 0) give_back(PyCapsule_GetPointer(self, unused));
  });
  std::ignore = kept.release();
  return capsule;
}

}  // namespace

py::object marginal_on_gpu(api::Engine& engine, int symbol, int part) {
  const sg_part& described = *(engine.parts(symbol).data() + part);
  GpuFloats array(sg::gpu_arrays(*engine.handle()->grammar.kernels, sg::Device::Cuda),
                  {described.shape, described.shape + described.rank});
  without_gil([&] { engine.copy_marginal(symbol, {array.floats.values.data(), array.shape}, part); });
  return py::cast(std::move(array));
}

void bind_dlpack(py::module_& module) {
  module.def("borrow", borrow);
  py::class_<GpuFloats>(module, "GpuFloats")
      .def_readonly("shape", &GpuFloats::shape)
      .def("capsule", to_capsule)
      .def("copy",
           [](const GpuFloats& array) {
             GpuFloats copy(array.gpu, array.shape);
             array.copy_to(copy.floats.values.data());
             return copy;
           })
      .def("write", [](const GpuFloats& array, const py::buffer& to) {
        array.copy_to(static_cast<float*>(to.request(true).ptr));
      });
}

}  // namespace sgc::python
