#include "runtime/inference/engine.h"

#include <fmt/core.h>

#include <utility>

#include "runtime/inference/float_range.h"
#include "runtime/inference/footprint.h"
#include "runtime/inference/gpu_arrays.h"
#include "runtime/inference/solver.h"
#include "runtime/support/stopwatch.h"

namespace sg {
namespace {

using namespace bp;

constexpr Word spare_bytes = Word{256} << 20;

/// Small problems get true edges everywhere, and large ones never so many that memory would follow the edges.
double true_edge_odds(double tolerance, double edges) {
  if (edges <= 1e5) return 0;
  return std::clamp(tolerance, edges <= 4e6 ? 0 : 1e-4, 1e-2);
}

std::shared_ptr<Accelerator> accelerator_for(KernelSource& kernels, Device device) {
  if (device == Device::Cpu) return nullptr;
  if (!kernels.gpu()) throw Error("this grammar was compiled without code for a GPU; compile it with --device cuda");
  return kernels.gpu();
}

}  // namespace

std::shared_ptr<GpuArrays> gpu_arrays(KernelSource& kernels, Device device) {
  const std::shared_ptr<Accelerator> gpu = accelerator_for(kernels, device);
  return gpu ? gpu->make_arrays() : nullptr;
}

Footprint estimate_footprint(const Model& model, const Extent& extent) {
  return footprint_of(model, make_schedule(model, false, true), extent, Numbers::Float);
}

struct Engine::State {
  struct Prepared {
    std::unique_ptr<Propagation> solver;
    bool bound = false;
  };

  State(std::shared_ptr<KernelSource> source, const Extent& size, EngineOptions options)
      : extent(size),
        kernels(std::move(source)),
        gpu(accelerator_for(*kernels, options.device)),
        budget{options.memory_limit},
        workers(options.parallel_for ? std::move(options.parallel_for) : thread_pool()) {
    if (budget.limit <= 0) budget.limit = gpu ? std::numeric_limits<Word>::max() : default_memory_limit();
  }

  void require_room(const Model& its_model, const Schedule& its_schedule, Numbers numbers) const {
    if (!gpu) require_memory(its_model, footprint_of(its_model, its_schedule, extent, numbers), numbers, budget.limit);
  }

  void allocate(Numbers numbers) {
    auto& solver = solvers[static_cast<int>(numbers)].solver;
    if (solver) return;
    require_room(*model, *schedule, numbers);
    // Several number types stay allocated only while that leaves plenty.
    if (budget.used > std::min(budget.limit / 16, spare_bytes)) solvers = {};
    solver = gpu ? gpu->make_solver(*model, *schedule, extent, numbers, budget)
                 : std::make_unique<Solver>(*model, *schedule, extent, numbers, budget, workers, *kernels);
  }

  Propagation& solver_for(Numbers numbers, double& compile_ms) {
    allocate(numbers);
    auto& [solver, bound] = solvers[static_cast<int>(numbers)];
    if (!bound) {
      const Stopwatch stopwatch;
      solver->bind(*model, *schedule, counting);
      compile_ms += stopwatch.ms();
      bound = true;
    }
    return *solver;
  }

  [[nodiscard]] Propagation& finished() const {
    if (!last) throw Error("there is no result: inference has not run, or did not finish");
    return *solvers[static_cast<int>(*last)].solver;
  }

  Extent extent;
  std::shared_ptr<KernelSource> kernels;
  std::shared_ptr<Accelerator> gpu;
  MemoryBudget budget;
  Workers workers;
  std::shared_ptr<const Model> model;
  std::unique_ptr<Schedule> schedule;
  std::vector<Grid> grids;
  Evidence evidence;
  bool counting = false;
  Numbers narrowest = Numbers::Float;  ///< That can hold the model.
  double wide_edge_count = 0;
  std::array<Prepared, all_numbers.size()> solvers;
  std::optional<Numbers> last;
};

Engine::Engine(std::shared_ptr<const Model> model, const Extent& extent, std::shared_ptr<KernelSource> kernels,
               EngineOptions options)
    : state_(std::make_unique<State>(std::move(kernels), extent, std::move(options))) {
  set_model(std::move(model));
}

Engine::Engine(Engine&&) noexcept = default;
Engine& Engine::operator=(Engine&&) noexcept = default;
Engine::~Engine() = default;

const Model& Engine::model() const { return *state_->model; }
const Extent& Engine::extent() const { return state_->extent; }
const Grid& Engine::grid(int plane) const { return state_->grids.at(plane); }
std::int64_t Engine::allocated_bytes() const { return state_->budget.used; }

void Engine::set_model(std::shared_ptr<const Model> model) {
  State& state = *state_;
  auto schedule = std::make_unique<Schedule>(make_schedule(*model, state.counting, true));
  state.require_room(*model, *schedule, Numbers::Float);
  std::vector<Grid> grids;
  grids.reserve(model->planes.size());
  for (const Plane& plane : model->planes) grids.push_back(grid_of(plane, state.extent));

  const bool keep_messages = state.schedule && grids == state.grids && same_edges(*schedule, *state.schedule);
  for (State::Prepared& prepared : state.solvers) {
    prepared.bound = false;
    if (!keep_messages) prepared.solver.reset();
  }
  state.evidence.resize(grids.size());
  for (std::size_t plane = 0; plane < std::min(grids.size(), state.grids.size()); plane++)
    if (grids[plane] != state.grids[plane]) state.evidence[plane] = {};
  state.last.reset();
  state.grids = std::move(grids);
  state.narrowest = *std::ranges::find_if(all_numbers, [&](Numbers numbers) { return fits(*model, numbers); });
  state.wide_edge_count = wide_edges(*model, *schedule, state.extent);
  state.schedule = std::move(schedule);
  state.model = std::move(model);
  state.allocate(state.narrowest);
}

void Engine::set_evidence(int plane, std::span<const float> log_ratios) {
  if (!log_ratios.empty() && std::ssize(log_ratios) != grid(plane).count())
    throw Error(fmt::format("evidence for {} has {} values where its grid has {} points",
                            model().grammar->symbols[model().planes[plane].symbol].name, log_ratios.size(),
                            grid(plane).count()));
  state_->evidence.at(plane) = log_ratios;
}

std::span<const float> Engine::evidence(int plane) const { return state_->evidence.at(plane); }

Summary Engine::infer(const InferOptions& options) {
  State& state = *state_;
  const Stopwatch stopwatch;
  if (options.counts && !std::exchange(state.counting, true)) set_model(state.model);
  const double threshold = options.true_edge_odds.value_or(true_edge_odds(options.tolerance, state.wide_edge_count));
  const std::optional<Numbers> last = std::exchange(state.last, std::nullopt);
  const Numbers first = options.wide_numbers ? Numbers::Wide : (options.warm_start && last ? *last : state.narrowest);
  double compile_ms = 0;
  std::optional<Summary> summary;
  for (const Numbers numbers : all_numbers) {
    if (numbers < first || summary) continue;
    summary = state.solver_for(numbers, compile_ms).run(state.evidence, options, threshold);
    if (summary) state.last = numbers;
  }
  summary->compile_ms = compile_ms;
  summary->inference_ms = stopwatch.ms() - compile_ms;
  return *summary;
}

std::span<const float> Engine::marginal(int plane) const { return state_->finished().marginal(plane); }

void Engine::copy_marginal(int plane, std::span<float> to) const {
  if (std::ssize(to) != grid(plane).count())
    throw Error(fmt::format("the plane has {} bricks, and the buffer {} values", grid(plane).count(), to.size()));
  state_->finished().copy_marginal(plane, to);
}

const Counts& Engine::counts() const { return state_->finished().counts(); }

std::optional<Brick> Engine::likeliest_parent(const Brick& brick) const {
  return state_->finished().likeliest_parent(brick);
}

}  // namespace sg
