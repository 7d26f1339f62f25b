#include "runtime/scenes/outside_messages.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace sg {
namespace {

constexpr int most_runs = 40;
/// The true conditions correct what these messages get wrong, so they need only be near.
constexpr double settled = 0.02;
/// Marginals are floats: past these, they say only that a brick is very unlikely or very likely.
constexpr double least_marginal = 1e-36;
constexpr double greatest_marginal = 1 - 1e-7;

/// The messages between one hidden child and the bricks of its region.
class HiddenChild {
 public:
  HiddenChild(std::span<const Block> blocks, float tilt) : blocks_(blocks) {
    for (const Block& block : blocks) nats_.resize(nats_.size() + block.count(), tilt);
    marginals_.resize(nats_.size());
    rates_.resize(nats_.size());
  }

  [[nodiscard]] Bias bias() const { return {.blocks = blocks_, .each = nats_}; }

  /// Reads a run's marginals, and returns how far they have moved in all.
  double listen(const Engine& engine) {
    double moved = 0;
    std::size_t next = 0;
    double expected = 0;
    for (const Block& block : blocks_) {
      const std::span<const float> marginal = engine.marginal(block.plane);
      block.for_each([&](std::int64_t index) {
        moved += std::abs(marginal[index] - marginals_[next]);
        marginals_[next] = marginal[index];
        expected += marginal[index];
        const double on = std::clamp<double>(marginal[index], least_marginal, greatest_marginal);
        rates_[next] = std::log1p(on / (1 - on) * std::exp(-Rate{nats_[next]}));
        next++;
      });
    }
    return moved + std::max(0.0, 1 - expected);
  }

  /// A brick's message is 1 / P(another brick of the region is on). All regions move at once, so it is damped.
  void answer() {
    std::vector<Rate> after(rates_.size() + 1);
    for (std::size_t i = rates_.size(); i-- > 0;) after[i] = after[i + 1] + rates_[i];
    Rate before = 0;
    for (std::size_t i = 0; i < rates_.size(); i++) {
      const Rate nats = -std::log(-std::expm1(-(before + after[i + 1] + std::numeric_limits<Rate>::min())));
      nats_[i] = static_cast<float>((nats + nats_[i]) / 2);
      before += rates_[i];
    }
  }

  [[nodiscard]] const std::vector<float>& messages() const { return nats_; }

 private:
  using Rate = long double;  ///< Evidence of -1000 nats would underflow a double.

  std::span<const Block> blocks_;
  std::vector<float> nats_;
  std::vector<float> marginals_;
  std::vector<Rate> rates_;  ///< -log P(the brick is off), without this child's message.
};

}  // namespace

void add_run(Summary& total, const Summary& run) {
  total.sweeps += run.sweeps;
  total.log_evidence = run.log_evidence;
  total.wide_numbers = total.wide_numbers || run.wide_numbers;
  total.compile_ms += run.compile_ms;
  total.inference_ms += run.inference_ms;
}

std::vector<std::vector<float>> hidden_child_messages(Runner& runner, std::vector<Bias> biases,
                                                      std::span<const std::vector<Block>> regions,
                                                      std::span<const float> tilts, InferOptions options,
                                                      Summary& total) {
  std::vector<HiddenChild> children;
  children.reserve(regions.size());
  for (std::size_t i = 0; i < regions.size(); i++) biases.push_back(children.emplace_back(regions[i], tilts[i]).bias());
  options.warm_start = true;
  for (int runs = 1;; runs++) {
    add_run(total, runner.run(biases, options));
    double moved = 0;
    for (HiddenChild& child : children) moved = std::max(moved, child.listen(runner.engine()));
    if (moved <= settled || runs == most_runs) break;
    for (HiddenChild& child : children) child.answer();
  }
  std::vector<std::vector<float>> messages;
  messages.reserve(children.size());
  for (const HiddenChild& child : children) messages.push_back(child.messages());
  return messages;
}

}  // namespace sg
