// sg._native: the library API with plain Python values. The package in sg/ checks arguments and names the results.
// Arrays cross by the buffer protocol, so the module is tied to no version of numpy.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <sg/engine.h>

#include <chrono>

#include "compiler/python/gil.h"

namespace sgc::python {

namespace py = pybind11;
namespace api = sg::api;

void bind_grammar(py::module_& module);
void bind_engine(py::module_& module);
void bind_learning(py::module_& module);
void bind_dlpack(py::module_& module);

/// Carries a data model's exception through the library, which would keep only the message of a std::exception.
struct Raised {
  py::error_already_set exception;
};

/// Of a numpy array or an sg._dlpack.Borrowed. Lasts as long as the array does.
api::Buffer view_of(py::handle array);

/// A new sg._native.GpuFloats with one of an engine's marginals.
py::object marginal_on_gpu(api::Engine& engine, int symbol, int part);

/// A numpy array that owns a copy of the values.
template <std::floating_point T>
py::object copy_of(const T* values, std::span<const std::int64_t> shape) {
  const py::buffer array = py::module_::import("numpy").attr("empty")(std::vector(shape.begin(), shape.end()),
                                                                      py::format_descriptor<T>::format());
  const py::buffer_info info = array.request(true);
  std::copy_n(values, info.size, static_cast<T*>(info.ptr));
  return array;
}

/// The width, height and depth, then the spacing along each.
using SizeTuple = std::pair<std::array<std::int64_t, 3>, std::array<double, 3>>;
inline api::Size size_of(const SizeTuple& size) {
  const auto& [lengths, spacing] = size;
  return sg_size{lengths[0], lengths[1], lengths[2], {spacing[0], spacing[1], spacing[2]}};
}

/// A tuple for each object, with the fields of sg_object.
py::list objects_of(const api::Scene& scene, const api::Grammar& grammar);

using Released = py::call_guard<ReleasedGil>;

/// Calls users' code. If shutdown ends the thread in there, it stops before anything is freed without the GIL.
inline py::object call(py::handle function, const py::tuple& arguments) {
  PyObject* result = nullptr;
  stopping_at_shutdown([&] { result = PyObject_CallObject(function.ptr(), arguments.ptr()); });
  if (result == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(result);
}

/// Lets Python in during long work: for its signal handlers, and for the user's callback.
class Watch {
 public:
  /// The callback may be None, and must outlive the work.
  explicit Watch(py::handle callback = Py_None) : callback_(callback) {}

  /// Call it without the GIL. Returns whether to go on, or throws what Python raised.
  template <class Describe>
  bool report(const Describe& describe) {
    // Taking the GIL may mean waiting 5 ms for another thread, which is several sweeps.
    constexpr std::chrono::milliseconds between_checks{100};
    if (callback_.is_none() && Clock::now() - checked_ < between_checks) return true;
    bool go_on = true;
    with_gil([&] {
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
      if (!callback_.is_none()) go_on = call(callback_, describe()).template cast<bool>();
    });
    checked_ = Clock::now();
    return go_on;
  }

 private:
  using Clock = std::chrono::steady_clock;
  py::handle callback_;
  Clock::time_point checked_ = Clock::now();
};

}  // namespace sgc::python
