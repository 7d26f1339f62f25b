// Python ends a daemon thread that asks for the GIL during shutdown, by unwinding its stack. That would abort the
// process in the library's noexcept frames, so these stop such a thread for good instead, as Python 3.14 does.
#pragma once

#include <Python.h>
#include <cxxabi.h>
#include <unistd.h>

#include <exception>

namespace sgc::python {

template <class Work>
void stopping_at_shutdown(const Work& work) {
  try {
    work();
  } catch (const abi::__forced_unwind&) {
    while (true) pause();
  }
}

class ReleasedGil {
 public:
  ReleasedGil() = default;
  ReleasedGil(const ReleasedGil&) = delete;
  ReleasedGil& operator=(const ReleasedGil&) = delete;
  ~ReleasedGil() {
    stopping_at_shutdown([&] { PyEval_RestoreThread(state_); });
  }

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

template <class Work>
auto without_gil(const Work& work) {
  const ReleasedGil released;
  return work();
}

/// From any thread, whether or not it holds the GIL.
template <class Work>
void with_gil(const Work& work) {
  PyGILState_STATE before{};
  std::exception_ptr thrown;
  try {
    stopping_at_shutdown([&] {
      before = PyGILState_Ensure();
      work();
    });
  } catch (...) {
    thrown = std::current_exception();
  }
  PyGILState_Release(before);
  if (thrown) std::rethrow_exception(thrown);
}

}  // namespace sgc::python
