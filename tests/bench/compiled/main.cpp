// Times the features of one compiled grammar through the C++ API, and prints the milliseconds of each.
#include <sg/learning.h>

#include <chrono>
#include <cmath>
#include <cstdio>

#include "timed.h"

namespace {

/// The best of as many runs as fit in a fifth of a second.
void report(const char* feature, const std::function<void()>& work) {
  using Clock = std::chrono::steady_clock;
  const auto stop = Clock::now() + std::chrono::milliseconds(200);
  auto best = Clock::duration::max();
  do {
    const auto start = Clock::now();
    work();
    best = std::min(best, Clock::now() - start);
  } while (Clock::now() < stop);
  std::printf("%s %g\n", feature, std::chrono::duration<double, std::milli>(best).count());
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() != 5) {
    std::fputs("usage: sg_bench_GRAMMAR WIDTH HEIGHT DEPTH GIVEN QUESTION\n", stderr);
    return 2;
  }
  const sg::api::Size size(std::stoi(words[0]), std::stoi(words[1]), std::stoi(words[2]));
  const sg::api::Grammar grammar = timed::grammar();
  report("sample", [&] {
    sg::api::Scene drawn = grammar.sample(size, 1);
    drawn.image();
  });

  sg::api::Scene scene = grammar.sample(size, 1);
  const sg::api::Image image(scene.image().buffer());
  {
    timed::Engine engine(size);
    const auto infer = [&] {
      engine.infer(image);
      engine.marginal(timed::INK);
    };
    report("infer", infer);
    report("objects", [&] { static_cast<void>(engine.parse()); });
    report("ask", [&] { engine.ask(words[4]); });
    engine.set_givens({words[3]});
    report("given", infer);
  }

  std::vector<std::uint8_t> mask(size.width * size.height * size.depth);
  for (const sg_object& object : scene)
    if (const auto [x, y, z] = object.position; object.symbol == timed::INK)
      mask[(std::lround(z) * size.height + std::lround(y)) * size.width + std::lround(x)] = 1;
  report("learn", [&] { sg::api::learn(grammar, {{size, image, {{timed::INK, mask}}}}, {.max_iterations = 1}); });
}
