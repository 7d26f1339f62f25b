#include "runtime/inference/workers.h"

#include <cfenv>
#include <exception>
#include <mutex>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace sg::bp {
namespace {

/// Clears the thread's floating-point flags, and gives the host its own settings back afterwards.
class FloatScope {
 public:
  FloatScope(const FloatScope&) = delete;
  FloatScope& operator=(const FloatScope&) = delete;

#if defined(__x86_64__)
  // Subnormals cost x86 a hundred cycles each.
  FloatScope() { _mm_setcsr(_MM_MASK_MASK | _MM_FLUSH_ZERO_ON); }
  ~FloatScope() { _mm_setcsr(saved_); }
  static bool overflowed() { return (_mm_getcsr() & _MM_EXCEPT_OVERFLOW) != 0; }
  static bool underflowed() { return (_mm_getcsr() & _MM_EXCEPT_UNDERFLOW) != 0; }

 private:
  unsigned saved_ = _mm_getcsr();
#else
  FloatScope() { std::feholdexcept(&saved_); }
  ~FloatScope() { std::fesetenv(&saved_); }
  static bool overflowed() { return std::fetestexcept(FE_OVERFLOW) != 0; }
  static bool underflowed() { return std::fetestexcept(FE_UNDERFLOW) != 0; }

 private:
  std::fenv_t saved_{};
#endif
};

}  // namespace

void Workers::run(std::size_t count, const std::function<void(std::size_t)>& task) {
  std::mutex mutex;
  std::exception_ptr failure;
  const auto guarded = [&](std::size_t index) {
    const FloatScope scope;
    try {
      task(index);
    } catch (...) {
      const std::scoped_lock lock(mutex);
      failure = std::current_exception();
    }
    if (FloatScope::overflowed() && !overflowed_) overflowed_ = true;
    if (FloatScope::underflowed() && !underflowed_) underflowed_ = true;
  };
  if (count > 0) parallel_for_(count, std::cref(guarded));
  if (failure) std::rethrow_exception(failure);
}

}  // namespace sg::bp
