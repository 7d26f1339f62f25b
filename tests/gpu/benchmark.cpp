#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <fstream>
#include <limits>

#include "runtime/cuda/memory.h"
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

std::span<float> floats_of(const cuda::Buffer& buffer) {
  return {reinterpret_cast<float*>(buffer.address()), buffer.bytes() / sizeof(float)};
}

class Benchmark {
 public:
  Benchmark(cuda::Device& device, std::filesystem::path folder) : device_(device), folder_(std::move(folder)) {
    const cuda::Buffer from = allocate(Word{2} << 30);
    const cuda::Buffer to = allocate(from.bytes());
    copy_rate_ = 2 * static_cast<double>(from.bytes()) / median_ms(9, [&] { copy(to, floats_of(from)); });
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

    const cuda::Buffer in = allocate(std::ssize(problem.evidence[ink]) * Word{sizeof(float)});
    const cuda::Buffer out = allocate(in.bytes());
    copy(in, problem.evidence[ink]);
    gpu.set_evidence(ink, floats_of(in));
    const double ms = median_ms(runs, [&] {
      summary = gpu.infer();
      gpu.copy_marginal(ink, floats_of(out));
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

  static void faces() {
    Problem problem(face_parts_grammar(), {250, 250, 1});
    problem.draw(3);
    Engine gpu = problem.engine(Device::Cuda);
    Summary summary;
    const double ms = median_ms(3, [&] { summary = gpu.infer(); });
    fmt::print("face_parts 250x250: {:.2f} ms, {} sweeps\n", ms, summary.sweeps);
  }

 private:
  cuda::Buffer allocate(Word bytes) { return {device_, budget_, bytes, "the benchmark's buffers"}; }

  void copy(const cuda::Buffer& to, std::span<const float> from) {
    stream_->upload(to.address(), std::as_bytes(from));
    stream_->download({}, 0);
  }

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
  bp::MemoryBudget budget_{std::numeric_limits<Word>::max()};
  std::unique_ptr<cuda::Stream> stream_ = device_.make_stream();
  double copy_rate_ = 0;  ///< Bytes a millisecond.
};

}  // namespace

void benchmark(cuda::Device& device, const std::filesystem::path& folder) {
  Benchmark timer(device, folder);
  timer.curves(481, 321, 21);
  timer.curves(4096, 4096, 5);
  Benchmark::faces();
}

}  // namespace sg::gpu_check
