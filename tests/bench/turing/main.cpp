// usage: sg_bench_turing ENGINE [TESTS]
// Times each next question with 50,000 training scenes. An engine with fewer gets shifted copies of its own.
#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <numeric>

#include "runtime/turing/json.h"
#include "runtime/turing/stored.h"
#include "runtime/turing/witness.h"

namespace {

using namespace sg::turing;

constexpr std::size_t training_scenes = 50'000;

/// Processor time, since the slowest of many steps would otherwise be the one that another program interrupted.
struct Stopwatch {
  std::clock_t start = std::clock();
  [[nodiscard]] double ms() const { return 1000 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC; }
};

AnnotatedScene shifted(AnnotatedScene scene, Random& random) {
  for (AnnotatedScene::Thing& thing : scene.things) {
    const auto right = static_cast<float>(0.05 * random.about_zero());
    const auto lower = static_cast<float>(0.03 * random.about_zero());
    thing.box = {thing.box.x0 + right, thing.box.y0 + lower, thing.box.x1 + right, thing.box.y1 + lower};
  }
  return scene;
}

/// From taking an answer to having the next question, or knowing that there is none.
void time_test(const Population& population, const EngineSettings& settings, const AnnotatedScene& scene,
               std::uint64_t seed, std::vector<double>& times) {
  Witness witness(population.vocabulary(), scene);
  Stopwatch stopwatch;
  Interview interview(population, settings, seed);
  while (std::optional<Entry> entry = interview.next()) {
    times.push_back(stopwatch.ms());
    entry->answer = witness.answer(entry->question);
    witness.add(*entry);
    stopwatch = {};
    interview.add(*entry);
  }
  times.push_back(stopwatch.ms());
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 2) throw sg::Error("usage: sg_bench_turing ENGINE [TESTS]");
  TrainedEngine engine = parse_file(argv[1], parse_engine);
  const int tests = argc > 2 ? std::max(std::stoi(argv[2]), 1) : 10;
  const std::size_t originals = engine.scenes.size();
  Random random(0);
  while (engine.scenes.size() < training_scenes)
    engine.scenes.push_back(shifted(engine.scenes[engine.scenes.size() % originals], random));
  const Stopwatch stopwatch;
  const Population population(engine.vocabulary, engine.scenes);
  fmt::print("{} scenes and {} windows, laid out in {:.0f} ms\n", engine.scenes.size(),
             engine.vocabulary.windows.size(), stopwatch.ms());

  std::vector<double> times;
  for (int test = 0; test < tests; test++)
    time_test(population, engine.settings, shifted(engine.scenes[random.next() % originals], random), test, times);
  std::ranges::sort(times);
  fmt::print("{} questions: mean {:.2f} ms, median {:.2f} ms, slowest {:.2f} ms\n", times.size(),
             std::reduce(times.begin(), times.end()) / static_cast<double>(times.size()), times[times.size() / 2],
             times.back());
} catch (const std::exception& error) {
  fmt::print(stderr, "error: {}\n", error.what());
  return 1;
}
