// Runs two compiled grammars, each on two engines at once, and compares them with the results of `sgc infer` in the
// current folder. Its argument is the largest difference allowed.
#include <cmath>
#include <cstdio>
#include <fstream>
#include <future>
#include <thread>

#include "dots.h"
#include "strokes.h"

namespace {

constexpr int width = 96;
constexpr int height = 64;

/// The values of a .npy file are its last bytes.
std::vector<float> read_array(const std::string& path) {
  std::vector<float> values(std::size_t{width} * height);
  const auto bytes = static_cast<std::streamsize>(values.size() * sizeof(float));
  std::ifstream file(path, std::ios::binary);
  file.exceptions(std::ios::failbit);
  file.seekg(-bytes, std::ios::end).read(reinterpret_cast<char*>(values.data()), bytes);
  return values;
}

void on_two_threads(std::size_t count, const std::function<void(std::size_t)>& task) {
  const std::jthread other([&] {
    for (std::size_t i = 1; i < count; i += 2) task(i);
  });
  for (std::size_t i = 0; i < count; i += 2) task(i);
}

bool agrees(const sg::api::Grammar& grammar, const std::string& folder, double allowed) {
  sg::api::Engine engine(grammar, {width, height}, {.parallel_for = on_two_threads});
  bool all = true;
  for (const char* rarity : {"1e-3", "1e-60", "1e-305"}) {
    engine.set("rarity", std::stod(rarity));
    const auto summary = engine.infer(read_array(folder + "/images/0000.npy"));
    const auto ink = engine.marginal(grammar.symbol("INK"));
    const std::vector<float> expected = read_array(folder + "/" + rarity + "/INK.npy");
    double largest = 0;
    double total = 0;
    for (std::size_t i = 0; i < ink.size(); i++) {
      largest = std::fmax(largest, std::abs(ink[i] - expected[i]));
      total += ink[i];
    }
    std::printf("%s, rarity %s: %d sweeps%s, %.1f pixels on, largest difference %g\n", folder.c_str(), rarity,
                summary.sweeps, summary.wide_numbers != 0 ? " beyond float32" : "", total, largest);
    all = all && total > 1 && largest <= allowed;
  }
  return all;
}

}  // namespace

int main(int /*argc*/, char** argv) {
  const double allowed = std::stod(argv[1]);
  const sg::api::Grammar lines = strokes::grammar();
  const sg::api::Grammar pairs = dots::grammar();
  std::vector<std::future<bool>> runs;
  for (int copy = 0; copy < 2; copy++) {
    runs.push_back(std::async(std::launch::async, agrees, std::cref(lines), "lines", allowed));
    runs.push_back(std::async(std::launch::async, agrees, std::cref(pairs), "dots", allowed));
  }
  bool all = true;
  for (std::future<bool>& run : runs) all = run.get() && all;
  return all ? 0 : 1;
}
