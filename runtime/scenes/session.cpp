#include "runtime/scenes/session.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "runtime/scenes/conditioner.h"
#include "runtime/scenes/outside_messages.h"

namespace sg {
namespace {

constexpr float forced = std::numeric_limits<float>::infinity();

bool is_one_brick(const std::vector<Block>& region) { return region.size() == 1 && region[0].count() == 1; }

}  // namespace

struct Session::State {
  Runner runner;
  std::vector<Block> on;
  std::vector<Block> off;
  std::vector<std::vector<Block>> partial;  ///< At least one brick of each is on.
  std::string givens_text;
  InferOptions options;
  std::optional<Posterior> posterior;
  std::shared_ptr<const ParseScorer> scorer;

  [[nodiscard]] std::vector<Bias> fixed() const { return {{on, forced}, {off, -forced}}; }

  [[nodiscard]] const Posterior& result() const {
    if (!posterior) throw Error("there is no result yet: run inference first");
    return *posterior;
  }

  Summary infer() {
    const auto planes = static_cast<int>(runner.model().planes.size());
    if (partial.empty()) {
      const Summary summary = runner.run(fixed(), options);
      posterior.emplace(runner.engine(), planes, summary.log_evidence);
      return summary;
    }
    Conditioner conditioner(runner, fixed(), partial, options);
    Posterior conditioned = conditioner.posterior();
    Summary summary = conditioner.summary();
    options.warm_start = true;
    add_run(summary, run_likeliest_case(conditioned));
    summary.log_evidence = conditioned.log_evidence();
    posterior = std::move(conditioned);
    return summary;
  }

  /// A mixture has no messages of its own, so parses take their parents from a run in which each region has its
  /// likeliest brick on.
  Summary run_likeliest_case(const Posterior& conditioned) {
    std::vector<Bias> biases = fixed();
    std::vector<Block> peaks;
    peaks.reserve(partial.size());
    for (const std::vector<Block>& region : partial) peaks.push_back(conditioned.peak(region));
    for (std::span<const Block> witnesses = peaks;; witnesses = witnesses.subspan(1)) {
      biases.push_back({witnesses, forced});
      try {
        return runner.run(biases, options);
      } catch (const ImpossibleEvidence&) {
        if (witnesses.empty()) throw;
        biases.pop_back();  // They are each likely, but cannot all be on together.
      }
    }
  }

  /// Puts back the messages that the last inference left, after other runs.
  void restore(const Posterior& last) {
    options.warm_start = false;
    if (partial.empty()) {
      runner.run(fixed(), options);
    } else {
      run_likeliest_case(last);
    }
  }
};

Session::Session(std::shared_ptr<const Model> model, const Extent& extent, std::shared_ptr<KernelSource> kernels,
                 EngineOptions options)
    : state_(std::make_unique<State>(State{{std::move(model), extent, std::move(kernels), std::move(options)}})) {}
Session::Session(Session&&) noexcept = default;
Session& Session::operator=(Session&&) noexcept = default;
Session::~Session() = default;

const Model& Session::model() const { return state_->runner.model(); }
const Extent& Session::extent() const { return state_->runner.extent(); }
const Grid& Session::grid(int plane) const { return state_->runner.grid(plane); }
GpuArrays* Session::gpu() const { return state_->runner.gpu(); }

void Session::set_model(std::shared_ptr<const Model> model) {
  state_->runner.set_model(std::move(model));
  state_->posterior.reset();
}

void Session::set_evidence(int plane, std::span<const float> log_ratios) {
  state_->runner.set_evidence(plane, log_ratios);
}

void Session::set_position_evidence(int symbol, std::span<const float> log_ratios, std::optional<double> step) {
  state_->runner.set_position_evidence(symbol, log_ratios,
                                       step.value_or(position_grid(model(), symbol, extent()).step));
}

void Session::set_scorer(std::shared_ptr<const ParseScorer> scorer) { state_->scorer = std::move(scorer); }

void Session::set_givens(std::vector<Given> givens) {
  std::vector<std::vector<Block>> regions;
  regions.reserve(givens.size());
  for (const Given& given : givens) regions.push_back(blocks_of(model(), extent(), given.region));
  State& state = *state_;
  state.posterior.reset();
  state.on.clear();
  state.off.clear();
  state.partial.clear();
  state.givens_text.clear();
  for (std::size_t i = 0; i < givens.size(); i++) {
    state.givens_text.append(i > 0 ? " and " : "").append(givens[i].on ? "" : "!").append(givens[i].region.text);
    if (!givens[i].on) {
      state.off.insert(state.off.end(), regions[i].begin(), regions[i].end());
    } else if (is_one_brick(regions[i])) {
      state.on.push_back(regions[i][0]);
    } else if (std::ranges::count(state.partial, regions[i]) == 0) {
      state.partial.push_back(std::move(regions[i]));
    }
  }
}

Summary Session::infer(const InferOptions& options) {
  state_->posterior.reset();
  state_->options = options;
  try {
    return state_->infer();
  } catch (const ImpossibleEvidence& error) {
    if (state_->givens_text.empty()) throw;
    throw ImpossibleEvidence("given " + state_->givens_text + ": " + error.what());
  }
}

std::span<const float> Session::marginal(int plane) const { return state_->result().marginal(plane); }

void Session::marginal_to_gpu(int plane, std::span<float> to) const {
  const Posterior& posterior = state_->result();
  if (state_->partial.empty()) return state_->runner.engine().copy_marginal(plane, to);
  gpu()->copy(to, posterior.marginal(plane));
}

PositionMap Session::at_least_one(int symbol) const {
  return any_plane_on(model(), symbol, extent(), [&](int plane) { return marginal(plane); });
}

double Session::ask(const Region& region) {
  State& state = *state_;
  const std::vector<Block> blocks = blocks_of(model(), extent(), region);
  const double count = state.result().expected_count(blocks);
  if (is_one_brick(blocks)) return count;
  // If a run throws, there is no result until the next inference.
  std::optional<Posterior> last = std::exchange(state.posterior, std::nullopt);
  const double probability =
      Conditioner(state.runner, state.fixed(), state.partial, state.options).probability_of(blocks);
  state.restore(*last);
  state.posterior = std::move(last);
  return probability;
}

std::vector<Object> Session::parse(const ParseOptions& options) const {
  const Beliefs beliefs{[&](int plane) { return marginal(plane); },
                        [&](const Brick& brick) { return state_->runner.engine().likeliest_parent(brick); },
                        state_->scorer.get(), state_->runner.options().parallel_for};
  return parse_objects(model(), extent(), beliefs, options);
}

}  // namespace sg
