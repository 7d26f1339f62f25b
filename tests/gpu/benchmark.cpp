#include <fmt/core.h>
#include <sg/engine.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <deque>
#include <fstream>

#include "tests/gpu/problem.h"

namespace sg::gpu_check {
namespace {

/// After two runs that warm up.
double median_ms(int runs, const std::function<void()>& work) {
  std::vector<double> times;
  for (int run = -2; run < runs; run++) {
    const auto start = std::chrono::steady_clock::now();
    work();
    if (run >= 0)
      times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  }
  std::ranges::sort(times);
  return times[runs / 2];
}

class Benchmark {
 public:
  Benchmark(cuda::Device& device, std::filesystem::path folder) : device_(device), folder_(std::move(folder)) {
    DeviceMemory memory(device);
    const std::span<float> from = memory.allocate<float>(std::size_t{1} << 29);
    const std::span<float> to = memory.allocate<float>(from.size());
    copy_rate_ = 2 * static_cast<double>(from.size_bytes()) / median_ms(9, [&] { memory.copy(to, from.data()); });
    fmt::print("copy: {:.0f} GB/s, read and written\n", copy_rate_ / 1e6);
  }

  void curves(int width, int height, int runs) {
    Problem problem(curves_grammar(), {static_cast<double>(width), static_cast<double>(height), 1});
    problem.draw(1.25);
    const int ink = static_cast<int>(problem.evidence.size()) - 1;
    Engine cpu = problem.engine(Device::Cpu);
    const int cpu_sweeps = cpu.infer().sweeps;
    Engine gpu = problem.engine(Device::Cuda);
    Summary summary;
    const double from_host = median_ms(runs, [&] {
      gpu.infer();
      std::ignore = gpu.marginal(ink);
    });

    DeviceMemory memory(device_);
    const std::span<float> out = memory.allocate<float>(problem.evidence[ink].size());
    gpu.set_evidence(ink, {memory.copy_of(problem.evidence[ink]), out.size()});
    const double ms = median_ms(runs, [&] {
      summary = gpu.infer();
      gpu.copy_marginal(ink, out);
    });
    const double score = problem.score(gpu);
    fmt::print(
        "curves {}x{}: {:.2f} ms on the device, {:.2f} ms from and to the host; {} sweeps, score {:.4f} "
        "(CPU: {} sweeps, score {:.4f})\n",
        width, height, ms, from_host, summary.sweeps, score, cpu_sweeps, problem.score(cpu));
    if (!folder_.empty()) save(problem, ms, score);

    const auto time_of = [&](int sweeps) {
      return median_ms(runs, [&] { gpu.infer({.tolerance = 0, .max_sweeps = sweeps}); });
    };
    const double sweep_ms = (time_of(13) - time_of(3)) / 10;
    // A sweep must read and write 24 edges between cells and 8 local ones, read a likelihood, and every other time
    // read and write 9 beliefs. The kernels also read each edge's other message, some of it from the cache.
    const double bytes = (2 * 24 + 2 * 8 + 1 + 9) * sizeof(float) * problem.extent[0] * problem.extent[1];
    fmt::print("  a sweep: {:.4f} ms, {:.0f} GB/s, {:.0f}% of the copy's\n", sweep_ms, bytes / sweep_ms / 1e6,
               100 * bytes / sweep_ms / copy_rate_);
  }

  /// Through the public API, data model and all: each image alone, and then as a batch.
  void images(int width, int height, int runs) {
    const api::Grammar grammar = curves_grammar();
    const int ink = grammar.symbol("INK");
    DeviceMemory memory(device_);
    std::deque<api::Engine> engines;
    std::vector<api::Job> jobs;
    while (engines.empty() || std::ssize(engines) < engines[0].batch_size()) {
      api::Scene scene = grammar.sample({width, height}, engines.size() + 1);
      const api::Array image = scene.image();
      const float* pixels = memory.copy_of(std::vector(image.begin(), image.end()));
      jobs.push_back({&engines.emplace_back(grammar, api::Size(width, height), api::EngineOptions{.device = SG_CUDA}),
                      api::Image::grey(pixels, width, height)});
    }
    const auto each_ms = [&](const std::function<void()>& infer) {
      const double ms = median_ms(runs, [&] {
        infer();
        for (api::Engine& engine : engines) std::ignore = engine.device_marginal(ink);
      });
      return ms / static_cast<double>(jobs.size());
    };
    double evidence_ms = 0;
    const double alone = each_ms([&] {
      for (const api::Job& job : jobs) evidence_ms = api::infer_batch({job})[0].evidence_ms;
    });
    fmt::print(
        "images {}x{} on the device: {:.2f} ms each, {:.3f} ms of it the data model's; {:.2f} ms in a batch of {}\n",
        width, height, alone, evidence_ms, each_ms([&] { api::infer_batch(jobs); }), jobs.size());
  }

  static void other(const api::Grammar& grammar) {
    Problem problem(grammar, {250, 250, 1});
    problem.draw(3);
    Engine gpu = problem.engine(Device::Cuda);
    Summary summary;
    const double ms = median_ms(3, [&] { summary = gpu.infer(); });
    fmt::print("{} 250x250: {:.2f} ms, {} sweeps\n", grammar.info().name, ms, summary.sweeps);
  }

 private:
  /// For jax_baseline.py: width, height, milliseconds and score, then the evidence and the truth, all as float32.
  void save(const Problem& problem, double ms, double score) const {
    std::ofstream file;
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file.open(folder_ / fmt::format("curves-{}.f32", problem.extent[0]), std::ios::binary);
    const std::array<double, 4> numbers{problem.extent[0], problem.extent[1], ms, score};
    const std::vector<float> heading(numbers.begin(), numbers.end());
    for (const std::vector<float>* values : {&heading, &problem.evidence.back(), &problem.truth.back()})
      file.write(reinterpret_cast<const char*>(values->data()), std::ssize(*values) * Word{sizeof(float)});
  }

  cuda::Device& device_;
  std::filesystem::path folder_;
  double copy_rate_ = 0;  ///< Bytes a millisecond.
};

}  // namespace

void benchmark(cuda::Device& device, const std::filesystem::path& folder) {
  Benchmark timer(device, folder);
  timer.curves(481, 321, 21);
  timer.curves(4096, 4096, 5);
  timer.images(64, 64, 21);
  timer.images(481, 321, 21);
  timer.images(4096, 4096, 3);
  Benchmark::other(face_parts_grammar());
  Benchmark::other(ribbons_grammar());
}

}  // namespace sg::gpu_check
