#pragma once

#include <sg/sg.h>

#include <exception>
#include <span>
#include <string>

#include "runtime/support/error.h"

struct sg_error {  // NOLINT(readability-identifier-naming)
  sg_code code;
  std::string message;
  std::exception_ptr cause;
};

/// What lies behind the C ABI.
namespace sg::abi {

struct Mismatch : Error {
  using Error::Error;
};

/// The exception that is being handled.
sg_error* current_error() noexcept;

/// No exception may leave a C function.
template <class Work>
sg_error* guard(const Work& work) noexcept {
  try {
    work();
    return nullptr;
  } catch (...) {
    return current_error();
  }
}

[[noreturn]] void refuse_null(const char* what);

template <class T>
T* given(T* pointer, const char* what) {
  if (pointer == nullptr) refuse_null(what);
  return pointer;
}

template <class T>
std::span<T> given(T* first, std::size_t count, const char* what) {
  return {count > 0 ? given(first, what) : first, count};
}

/// Where a result goes. It stays empty after an error, so the caller may free it either way.
template <class T>
T& cleared(T* result, const char* what) {
  return *given(result, what) = {};
}

}  // namespace sg::abi
