#include <fmt/core.h>

#include <cmath>
#include <cstring>

#include "tests/gpu/problem.h"

#define SG_EMBED(name, file)                                                                               \
  asm(".pushsection .rodata\n" #name ":\n.incbin \"" SG_REFERENCE file "\"\n" #name "_end:\n.popsection"); \
  extern "C" const char name[], name##_end[]
SG_EMBED(curve_npy, "CURVE.npy");
SG_EMBED(ink_npy, "INK.npy");
SG_EMBED(evidence_npy, "ink-evidence.npy");

namespace sg::gpu_check {
namespace {

InferOptions tight(bool wide = false) { return {.tolerance = 1e-6, .wide_numbers = wide}; }

/// The floats that end a .npy file.
std::vector<float> last_floats(const char* end, std::size_t count) {
  std::vector<float> values(count);
  std::memcpy(values.data(), end - count * sizeof(float), count * sizeof(float));
  return values;
}

class EngineChecks {
 public:
  explicit EngineChecks(Checks& checks) : checks_(checks) {}

  void reference(cuda::Device& device) {
    constexpr std::size_t pixels = std::size_t{53} * 37;
    Problem problem(reference_grammar(), {53, 37, 1});
    problem.evidence.back() = last_floats(evidence_npy_end, pixels);
    Planes right;
    for (std::size_t left = 8; left-- > 0;)
      right.push_back(last_floats(curve_npy_end - left * pixels * sizeof(float), pixels));
    right.push_back(last_floats(ink_npy_end, pixels));
    Engine engine = problem.engine(Device::Cuda);
    for (const bool wide : {true, false}) {
      const bool as_asked = engine.infer(tight(wide)).wide_numbers == wide;
      checks_.at_most(fmt::format("the reference in {} numbers", wide ? "wide" : "float32"),
                      as_asked ? distance(marginals(engine), right) : 1, 1e-4);
    }

    DeviceMemory memory(device);
    const std::span on_device(memory.copy_of(problem.evidence.back()), pixels);
    engine.set_evidence(8, on_device);
    engine.infer(tight());
    engine.copy_marginal(8, on_device);
    const Planes ink{memory.read(on_device.data(), pixels)};
    checks_.at_most("the reference from and to device buffers", distance(ink, {right.back()}), 1e-4);

    for (float& nats : std::span(problem.evidence.back()).subspan(500, 3)) nats = 200;
    against_cpu("evidence of 200 nats", problem, tight(), 1e-4);
  }

  void against_cpu(const std::string& what, const Problem& problem, InferOptions options, double limit) {
    options.counts = true;
    Engine cpu = problem.engine(Device::Cpu);
    Engine gpu = problem.engine(Device::Cuda);
    const Summary right = cpu.infer(options);
    const Summary got = gpu.infer(options);
    const Planes first = marginals(gpu);
    checks_.at_most(what + ", against the CPU", distance(first, marginals(cpu)), limit);
    checks_.at_most(what + ", log evidence", std::abs(got.log_evidence - right.log_evidence), 100 * limit);
    checks_.at_most(what + ", counts", count_distance(gpu.counts(), cpu.counts()), 10 * limit);
    repeats(what, gpu, options, got);
  }

  void contours() {
    Problem problem(curves_grammar(), {481, 321, 1});
    problem.draw(1.25);
    Engine cpu = problem.engine(Device::Cpu);
    Engine gpu = problem.engine(Device::Cuda);
    cpu.infer();
    const Summary summary = gpu.infer();
    checks_.at_most("sampled curves, the score's shortfall from the CPU's", problem.score(cpu) - problem.score(gpu),
                    0.003);
    repeats("sampled curves", gpu, {}, summary);
  }

 private:
  static double count_distance(const Counts& a, const Counts& b) {
    double largest = 0;
    const auto compare = [&](double x, double y) { largest = std::max(largest, std::abs(x - y) / (1 + y)); };
    for (std::size_t plane = 0; plane < a.planes.size(); plane++) {
      const Counts::Plane& x = a.planes[plane];
      const Counts::Plane& y = b.planes[plane];
      compare(x.on, y.on);
      compare(x.rooted, y.rooted);
      for (std::size_t rule = 0; rule < x.expansions.size(); rule++)
        compare(x.expansions[rule].picked, y.expansions[rule].picked);
      for (std::size_t slot = 0; slot < x.shared.size(); slot++)
        for (std::size_t tap = 0; tap < x.shared[slot].patches[0].taps.size(); tap++)
          compare(x.shared[slot].patches[0].taps[tap], y.shared[slot].patches[0].taps[tap]);
    }
    return largest;
  }

  void repeats(const std::string& what, Engine& engine, const InferOptions& options, const Summary& first) {
    const Planes before = marginals(engine);
    double apart = 0;
    for (int run = 0; run < 2; run++) {
      apart += std::abs(engine.infer(options).log_evidence - first.log_evidence);
      apart += distance(marginals(engine), before);
    }
    checks_.at_most(what + ", repeated", apart, 0);
  }

  Checks& checks_;
};

}  // namespace

void check_engine(Checks& checks, cuda::Device& device) {
  EngineChecks engine(checks);
  engine.reference(device);
  engine.contours();
  Problem faces(face_parts_grammar(), {96, 80, 1});
  faces.draw(2);
  // So small a scene is empty. One likely face gives its parts true edges.
  const Grid grid = grid_of(faces.model->planes[0], faces.extent);
  faces.evidence[0].resize(grid.count());
  faces.evidence[0][grid.index({grid.size[0] / 2, grid.size[1] / 2, 0})] = 16;
  engine.against_cpu("faces", faces, {.tolerance = 1e-5, .true_edge_odds = 1e-3}, 1e-3);
  Problem ribbons(ribbons_grammar(), {61, 40, 1});
  ribbons.draw(1);
  engine.against_cpu("pooled rivals", ribbons, tight(), 1e-4);
}

}  // namespace sg::gpu_check
