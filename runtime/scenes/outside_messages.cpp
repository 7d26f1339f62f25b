#include "runtime/scenes/outside_messages.h"

#include <algorithm>
#include <cmath>

namespace sg {
namespace {

constexpr int most_runs = 200;
/// Marginals are floats: past these, they say only that a brick is very unlikely or very likely.
constexpr double least_marginal = 1e-36;
constexpr double greatest_marginal = 1 - 1e-7;

/// The messages between one hidden child and the bricks of its region.
class HiddenChild {
 public:
  explicit HiddenChild(std::span<const Block> blocks) : blocks_(blocks) {
    for (const Block& block : blocks) nats_.resize(nats_.size() + block.count());
    marginals_.resize(nats_.size());
    rates_.resize(nats_.size());
  }

  [[nodiscard]] Bias bias() const { return {.blocks = blocks_, .each = nats_}; }

  /// Reads a run's marginals, and returns how far they have moved in all.
  double listen(const Engine& engine) {
    double moved = 0;
    std::size_t next = 0;
    total_rate_ = 0;
    expected_ = 0;
    for (const Block& block : blocks_) {
      const std::span<const float> marginal = engine.marginal(block.plane);
      block.for_each([&](std::int64_t index) {
        moved += std::abs(marginal[index] - marginals_[next]);
        marginals_[next] = marginal[index];
        expected_ += marginal[index];
        const double on = std::clamp<double>(marginal[index], least_marginal, greatest_marginal);
        rates_[next] = std::log1p(on / (1 - on) * std::exp(-double{nats_[next]})) + 1e-300;
        total_rate_ += rates_[next++];
      });
    }
    return moved + std::max(0.0, 1 - expected_);
  }

  /// A brick's message is 1 / P(another brick of the region is on). All regions move at once, so it is damped.
  void answer() {
    std::vector<double> after(rates_.size() + 1);
    for (std::size_t i = rates_.size(); i-- > 0;) after[i] = after[i + 1] + rates_[i];
    double before = 0;
    for (std::size_t i = 0; i < rates_.size(); i++) {
      const double nats = -std::log(-std::expm1(-(before + after[i + 1])));
      nats_[i] = static_cast<float>((nats + nats_[i]) / 2);
      before += rates_[i];
    }
  }

  /// What the child adds to the log evidence of the run last listened to.
  [[nodiscard]] double log_evidence() const {
    double total = std::log(-std::expm1(-total_rate_));
    for (std::size_t i = 0; i < rates_.size(); i++)
      total -= std::log1p(-std::expm1(-rates_[i]) * std::expm1(double{nats_[i]}));
    return total;
  }

  [[nodiscard]] bool can_be_on() const { return expected_ > 0; }

 private:
  std::span<const Block> blocks_;
  std::vector<float> nats_;
  std::vector<float> marginals_;
  std::vector<double> rates_;  ///< -log P(the brick is off), without this child's message.
  double total_rate_ = 0;
  double expected_ = 0;
};

}  // namespace

void add_run(Summary& total, const Summary& run) {
  total.sweeps += run.sweeps;
  total.log_evidence = run.log_evidence;
  total.wide_numbers = total.wide_numbers || run.wide_numbers;
  total.compile_ms += run.compile_ms;
  total.inference_ms += run.inference_ms;
}

Summary run_with_hidden_children(Runner& runner, std::vector<Bias> biases, std::span<const std::vector<Block>> regions,
                                 InferOptions options) {
  std::vector<HiddenChild> children(regions.begin(), regions.end());
  for (const HiddenChild& child : children) biases.push_back(child.bias());
  Summary total;
  for (int runs = 1;; runs++) {
    const Summary summary = runner.run(biases, options);
    add_run(total, summary);
    total.residual = summary.residual;
    for (HiddenChild& child : children) {
      total.residual = std::max(total.residual, child.listen(runner.engine()));
      total.log_evidence += child.log_evidence();
      if (runs > 8 && !child.can_be_on()) throw ImpossibleEvidence("a given region has no brick that can be on");
    }
    total.converged = summary.converged && total.residual <= std::max(options.tolerance, 1e-6);
    if (total.converged || runs == most_runs) return total;
    for (HiddenChild& child : children) child.answer();
    options.warm_start = true;
  }
}

}  // namespace sg
