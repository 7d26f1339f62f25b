#include <sys/resource.h>

#include <atomic>
#include <cstdlib>
#include <thread>

#include "tests/unit/api/support.h"

namespace {

/// Far below any array of the images here.
constexpr std::size_t large = 16 << 10;
std::atomic<int> large_allocations = 0;

}  // namespace

// Inlined, these would look to the compiler like a mismatch of new and free.
[[gnu::noinline]] void* operator new(std::size_t bytes) {
  if (bytes >= large) large_allocations++;
  if (void* memory = std::malloc(bytes)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }

namespace {

/// An engine maps its own memory, which shows as new pages.
long pages_touched() {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_minflt;
}

void check_no_new_buffers(const std::function<void()>& frame) {
  const int at_first = large_allocations;
  frame();
  frame();
  CHECK(large_allocations > at_first);
  const int before = large_allocations;
  const long pages = pages_touched();
  for (int i = 0; i < 4; i++) frame();
  CHECK(large_allocations == before);
  CHECK(pages_touched() - pages < 32);
}

TEST_CASE("repeated inference allocates no buffers") {
  constexpr int side = 160;
  std::vector<std::uint8_t> pixels;
  for (const float value : curve_image({side, side}))
    pixels.insert(pixels.end(), 3, static_cast<std::uint8_t>(std::clamp(value, 0.0F, 255.0F)));
  const std::vector<double> evidence(std::size_t{side} * side, 0.1);
  curves::Engine engine({side, side}, {.threads = 1});
  engine.set_evidence(curves::INK, evidence);
  engine.set_givens({"INK(3, 4)"});
  bool warm = false;
  check_no_new_buffers([&] {
    engine.infer(api::Image::rgb(pixels.data(), side, side), {.warm_start = (warm = !warm)});
    engine.marginal(curves::CURVE);
  });

  api::Engine parts(with_scaled(things::grammar()), {side, side}, {.threads = 1});
  Floats image(evidence.size());
  for (std::size_t i = 0; i < image.size(); i += 997) image[i] = 9;
  check_no_new_buffers([&] { parts.infer(image); });
}

TEST_CASE("engines of one grammar run at once, on the host's threads too") {
  const Floats image = curve_image({300, 300});
  const api::Grammar grammar = curves::grammar();
  api::Engine alone(grammar, {300, 300}, {.threads = 1});
  alone.infer(image);

  std::atomic<std::size_t> tasks = 0;
  const auto thread_each = [&](std::size_t count, const std::function<void(std::size_t)>& task) {
    tasks += count;
    std::vector<std::jthread> threads;
    for (std::size_t i = 0; i < count; i++) threads.emplace_back(task, i);
  };
  std::array<Floats, 3> results;
  {
    std::vector<std::jthread> threads;
    for (Floats& result : results)
      threads.emplace_back([&] {
        api::Engine engine(
            grammar, {300, 300},
            &result == results.data() ? api::EngineOptions{.parallel_for = thread_each} : api::EngineOptions{});
        engine.infer(image);
        result = copy(engine.marginal(curves::INK));
      });
  }
  CHECK(tasks > 0);
  for (const Floats& result : results) CHECK(largest_difference(result, alone.marginal(curves::INK)) == 0);
}

}  // namespace
