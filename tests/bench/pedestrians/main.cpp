// usage: sg_bench_pedestrians IMAGES LABELS [GRAMMAR [THREADS]]
// Times std.pedestrians and OpenCV's HOG detector from pixels to boxes, by turns on each image, and scores both.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "compiler/api/read_weights.h"
#include "compiler/check/load.h"
#include "compiler/codegen/jit.h"
#include "runtime/grammar/pose.h"
#include "runtime/io/evidence.h"
#include "runtime/io/ground_truth.h"
#include "runtime/scenes/session.h"
#include "runtime/scoring/object_tally.h"
#include "runtime/scoring/scores.h"
#include "runtime/support/stopwatch.h"
#include "tests/bench/pedestrians/rival.h"

namespace sg::bench {
namespace {

/// The least of so many times counts, since other work on the machine only adds to them.
constexpr int repeats = 2;
constexpr Help help{.border = 64, .least_height = 192};

class Contestant {
 public:
  void run(const Search& search, std::span<const Label> labels) {
    std::vector<Object> people;
    double least = INFINITY;
    for (int i = 0; i < repeats; i++) {
      const Stopwatch stopwatch;
      people = search();
      least = std::min(least, stopwatch.ms());
    }
    times_.push_back(least);
    count(people, labels);
  }
  void count(std::span<const Object> people, std::span<const Label> labels) {
    tally_objects(people, labels, {}, Tally(counts_));
  }
  [[nodiscard]] double average_precision() { return object_scores(Tally(counts_), 0.5)["average_precision"]; }

  [[nodiscard]] double mean_ms() const {
    return std::accumulate(times_.begin(), times_.end(), 0.0) / static_cast<double>(times_.size());
  }
  void report(std::string_view name) { fmt::print("{:<24}{:>10.1f}{:>20.3f}\n", name, mean_ms(), average_precision()); }

 private:
  std::vector<double> times_;
  std::vector<double> counts_ = std::vector<double>(Tally::size);
};

void run(std::span<char*> arguments) {
  if (arguments.size() < 3) throw Error("usage: sg_bench_pedestrians IMAGES LABELS [GRAMMAR [THREADS]]");
  const std::string name = arguments.size() > 3 ? arguments[3] : "std.pedestrians";
  const int threads = arguments.size() > 4 ? std::stoi(arguments[4]) : 1;
  const auto model = resolve(sgc::load_grammar(name));
  const Observer observer(model, built_in_data_models(), WeightsReader(sgc::read_weights));
  observer.require_ready();
  const int pedestrian = find_symbol(*model->grammar, "PEDESTRIAN").value();
  const auto sizes = static_cast<int>(model->symbols[pedestrian].values.at(0).size());
  const Dataset dataset = open_dataset(*model, {.images = {arguments[1]}, .labels = {arguments[2]}}, {}).dataset;
  const ParallelFor pool = thread_pool(threads);
  const std::shared_ptr<KernelSource> kernels = sgc::make_jit();

  Contestant ours;
  Contestant theirs;
  Contestant helped;
  std::array<double, 4> stages{};
  for (std::size_t entry = 0; entry < dataset.entries.size(); entry++) {
    const Image image = dataset.load(entry).image;
    // The images differ in size, so making the session is part of the work.
    const Search search = [&] {
      const Stopwatch stopwatch;
      std::array<double, 4> ends{};
      Evidence evidence(*model, image.layout);
      evidence.add_image(observer, image.view(), pool);
      ends[0] = stopwatch.ms();
      Session session(model, image.layout.extent(), kernels, EngineOptions{pool});
      for (int plane = 0; const std::span<const float> ratios : evidence.planes())
        session.set_evidence(plane++, ratios);
      session.set_scorer(evidence.scorer());
      ends[1] = stopwatch.ms();
      session.infer();
      ends[2] = stopwatch.ms();
      std::vector<Object> people = session.parse({.min_probability = least_detection});
      std::erase_if(people, [&](const Object& object) { return object.symbol != pedestrian; });
      std::ranges::stable_sort(people, std::greater{}, &Object::score);
      ends[3] = stopwatch.ms();
      for (std::size_t i = 0; i < ends.size(); i++) stages[i] += ends[i] - (i > 0 ? ends[i - 1] : 0);
      return people;
    };
    if (entry == 0) {
      search();  // It compiles.
      stages = {};
    }
    ours.run(search, dataset.entries[entry].labels);
    theirs.run(opencv_search(image, sizes, threads), dataset.entries[entry].labels);
    helped.count(opencv_search(image, sizes, threads, help)(), dataset.entries[entry].labels);
  }
  fmt::print("{:<24}{:>10}{:>20}\n", fmt::format("{} images, {} thread(s)", dataset.entries.size(), threads), "mean ms",
             "average precision");
  ours.report("sgc");
  theirs.report("OpenCV HOG");
  fmt::print("{:<34}{:>20.3f}\n", "  with a border, and tall boxes", helped.average_precision());
  const double percent = 100 / std::accumulate(stages.begin(), stages.end(), 0.0);
  fmt::print(
      "sgc takes {:.2f} of OpenCV's time: {:.0f}% evidence, {:.0f}% allocation, {:.0f}% inference, {:.0f}% objects and "
      "scores\n",
      ours.mean_ms() / theirs.mean_ms(), stages[0] * percent, stages[1] * percent, stages[2] * percent,
      stages[3] * percent);
}

}  // namespace
}  // namespace sg::bench

int main(int count, char** arguments) try {
  sg::bench::run({arguments, static_cast<std::size_t>(count)});
} catch (const std::exception& error) {
  fmt::print(stderr, "error: {}\n", error.what());
  return 1;
}
