// The public C and C++ calls, on a compiled grammar.
#include <fmt/core.h>
#include <sg/learning.h>

#include <algorithm>
#include <cmath>

#include "tests/gpu/problem.h"

namespace sg::gpu_check {
namespace {

using Floats = std::vector<float>;

constexpr std::int64_t width = 24;
constexpr std::int64_t height = 17;

/// With a dark line in it.
std::vector<std::uint8_t> picture(const api::Grammar& grammar, int seed) {
  api::Scene scene = grammar.sample({width, height}, seed);
  std::vector<std::uint8_t> pixels;
  for (const float sample : scene.image()) pixels.push_back(static_cast<std::uint8_t>(std::clamp(sample, 0.F, 255.F)));
  std::fill_n(pixels.begin() + (3 + seed) * width + 2, 16, 60);
  return pixels;
}

Floats copy_of(std::span<const float> values) { return {values.begin(), values.end()}; }

class Interfaces {
 public:
  Interfaces(Checks& checks, cuda::Device& device) : checks_(checks), memory_(device) {}

  void against_cpu() {
    api::Engine cpu(grammar_, {width, height});
    api::Engine gpu = on_gpu();
    for (api::Engine* engine : {&cpu, &gpu}) {
      engine->set_givens({"CURVE(2, 3, t = 0)"});
      engine->infer(pixels_, {.tolerance = 1e-5});
    }
    checks_.at_most("an image and a given, against the CPU",
                    distance({copy_of(gpu.marginal(ink_))}, {copy_of(cpu.marginal(ink_))}), 1e-4);
    checks_.that("the parse", gpu.parse().size() == cpu.parse().size() && gpu.parse().size() > 0);
    checks_.at_most("a question", std::abs(gpu.ask("INK(18..19, 3)") - cpu.ask("INK(18..19, 3)")), 1e-3);
    checks_.at_most("a warm start's sweeps", gpu.infer(pixels_, {.warm_start = true}).sweeps, 5);
  }

  void device_buffers() {
    api::Engine engine = on_gpu();
    engine.infer(pixels_);
    const Floats right = copy_of(engine.marginal(ink_));
    engine.infer(api::Image::grey(memory_.copy_of(pixels_), width, height));
    const api::Buffer lent = engine.device_marginal(ink_);
    checks_.that("bytes in and floats out, on the device",
                 memory_.read(static_cast<const float*>(lent.get().data), right.size()) == right);

    const Floats nothing(right.size(), NAN);
    engine.set_evidence(ink_, {memory_.copy_of(nothing), {height, width}});
    engine.infer(pixels_);
    checks_.that("the data model on the CPU gives the same bits", copy_of(engine.marginal(ink_)) == right);

    const double* out = memory_.copy_of(std::vector<double>(right.size()));
    const std::int64_t count = std::ssize(right);
    const std::int64_t backwards = -std::int64_t{sizeof(double)};
    const sg_buffer reversed{out + count - 1, SG_FLOAT64, 1, &count, &backwards};
    api::check(sg_engine_copy_marginal(engine.handle(), ink_, 0, &reversed));
    checks_.that("doubles out, with a stride",
                 memory_.read(out, right.size()) == std::vector<double>(right.rbegin(), right.rend()));
    const api::Buffer odd(memory_.copy_of(pixels_) + 1, SG_UINT16, {height, width}, {0, 2});
    refused("a misaligned array", "multiples of", [&] { engine.infer(odd); });
  }

  void batches() {
    std::vector<api::Engine> engines;
    std::vector<std::vector<std::uint8_t>> pictures;
    std::vector<api::Job> jobs;
    const int size = on_gpu().batch_size();
    for (int seed = 0; seed < size; seed++) {
      engines.push_back(on_gpu());
      pictures.push_back(picture(grammar_, seed));
    }
    for (int i = 0; i < size; i++) jobs.push_back({&engines[i], pictures[i]});
    const std::vector<api::Summary> summaries = api::infer_batch(jobs);
    api::Engine alone = on_gpu();
    bool same = size > 1;
    for (int i = 0; i < size; i++) {
      same &= alone.infer(pictures[i]).log_evidence == summaries[i].log_evidence;
      same &= std::ranges::equal(alone.marginal(0), engines[i].marginal(0));
    }
    checks_.that(fmt::format("a batch of {}, bit for bit as alone", size), same);

    const sg_infer_options wrong{};
    std::array<sg_job, 2> plain{{{engines[0].handle(), nullptr, &wrong}, {engines[1].handle()}}};
    refused("a wrong job", "max_sweeps", [&] { api::check(sg_infer_batch(plain.data(), plain.size())); });
    checks_.that("the other job finishes", plain[0].code == SG_BAD_ARGUMENT && plain[1].summary.converged != 0);
    refused("one engine for two jobs", "same engine", [&] { api::infer_batch({jobs[0], jobs[0]}); });
    for (api::Job& job : jobs) job.options.progress = [](const api::Summary&) { return false; };
    refused("a cancelled batch", "cancelled", [&] { api::infer_batch(jobs); });
  }

  void learning() {
    const auto learned = [&](const std::uint8_t* pixels, sg_device device) {
      const api::Example example{{width, height}, api::Image::grey(pixels, width, height)};
      const api::Learned result = learn(grammar_, {example, example}, {.max_iterations = 2, .device = device});
      return result.history().back().log_evidence;
    };
    checks_.at_most("learning from device buffers, against the CPU",
                    std::abs(learned(memory_.copy_of(pixels_), SG_CUDA) - learned(pixels_.data(), SG_CPU)), 0.1);
  }

  void too_large() {
    refused("too large an image", "GB of GPU memory",
            [&] { api::Engine(grammar_, {40'000, 40'000}, {.device = SG_CUDA}); });
  }

 private:
  [[nodiscard]] api::Engine on_gpu() const { return {grammar_, {width, height}, {.device = SG_CUDA}}; }

  void refused(const std::string& what, std::string_view words, const std::function<void()>& work) {
    std::string message = "no error";
    try {
      work();
    } catch (const api::Error& error) {
      message = error.what();
    }
    checks_.that(fmt::format("{} gives \"{}\"", what, message), message.find(words) != std::string::npos);
  }

  Checks& checks_;
  DeviceMemory memory_;
  api::Grammar grammar_ = curves_grammar();
  int ink_ = grammar_.symbol("INK");
  std::vector<std::uint8_t> pixels_ = picture(grammar_, 0);
};

}  // namespace

void check_interfaces(Checks& checks, cuda::Device& device) {
  Interfaces interfaces(checks, device);
  interfaces.against_cpu();
  interfaces.device_buffers();
  interfaces.batches();
  interfaces.learning();
  interfaces.too_large();
}

}  // namespace sg::gpu_check
