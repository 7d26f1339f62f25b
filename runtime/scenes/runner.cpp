#include "runtime/scenes/runner.h"

#include <fmt/core.h>

#include <cmath>

#include "runtime/scenes/hidden_terminal.h"

namespace sg {
namespace {

/// Returns the evidence that forcing a brick on has overwritten, which still counts towards the log evidence.
double add_nats(float& log_ratio, float nats) {
  const float before = std::isnan(log_ratio) ? 0 : log_ratio;
  log_ratio = before + nats;
  if (std::isnan(log_ratio)) throw ImpossibleEvidence("a brick is forced both on and off");
  return std::isinf(nats) && nats > 0 && std::isfinite(before) ? before : 0;
}

}  // namespace

Runner::Runner(std::shared_ptr<const Model> model, const Extent& extent, std::shared_ptr<KernelSource> kernels,
               EngineOptions options)
    : model_(std::move(model)),
      extent_(extent),
      kernels_(std::move(kernels)),
      options_(std::move(options)),
      engine_(std::in_place, model_, extent_, kernels_, options_),
      gpu_(gpu_arrays(*kernels_, options_.device)),
      grids_(grids_of(*model_, extent_)),
      evidence_(grids_.size()) {}

void Runner::set_model(std::shared_ptr<const Model> model) {
  if (grids_of(*model, extent_) != grids_) throw Error("the new numbers change the grammar's poses");
  model_ = std::move(model);
  if (engine_) engine_->set_model(model_with(hidden_));
}

void Runner::check_count(int symbol, const Grid& grid, std::span<const float> log_ratios) const {
  if (!log_ratios.empty() && std::ssize(log_ratios) != grid.count())
    throw Error(fmt::format("the evidence for {} has {} values, but its grid has {}",
                            model_->grammar->symbols[symbol].name, log_ratios.size(), grid.count()));
}

void Runner::set_evidence(int plane, std::span<const float> log_ratios) {
  check_count(model_->planes.at(plane).symbol, grids_[plane], log_ratios);
  evidence_[plane] = log_ratios;
}

void Runner::set_position_evidence(int symbol, std::span<const float> log_ratios, double step) {
  if (!(step > 0)) throw Error(fmt::format("the step of an evidence grid must be positive, not {}", step));
  check_count(symbol, grid_of({.axes = model_->grammar->symbols.at(symbol).axes, .step = step}, extent_), log_ratios);
  position_evidence_[symbol] = {log_ratios, step};
  if (log_ratios.empty()) position_evidence_.erase(symbol);
}

std::shared_ptr<const Model> Runner::model_with(const Hidden& hidden) const {
  if (hidden.empty()) return model_;
  auto model = std::make_shared<Model>(*model_);
  for (const auto& [symbol, step] : hidden) add_hidden_terminal(*model, symbol, step);
  return model;
}

std::vector<std::span<const float>> Runner::prepare_engine() {
  std::vector<std::span<const float>> evidence = evidence_;
  Hidden hidden;
  for (const auto& [symbol, given] : position_evidence_) {
    const SymbolPlanes& planes = model_->symbols[symbol];
    if (planes.count == 1 && grids_[planes.first].step == given.step && evidence[planes.first].empty()) {
      evidence[planes.first] = given.log_ratios;
    } else {
      hidden.emplace_back(symbol, given.step);
      evidence.push_back(given.log_ratios);
    }
  }
  if (!engine_ || hidden != hidden_) {
    engine_.reset();
    hidden_ = hidden;
    engine_.emplace(model_with(hidden_), extent_, kernels_, options_);
  }
  return evidence;
}

Summary Runner::run(std::span<const Bias> biases, const InferOptions& options) {
  std::vector<std::span<const float>> evidence = prepare_engine();
  for (auto& [plane, log_ratios] : biased_) log_ratios.clear();  // Their memory serves the next run.
  double overwritten = 0;
  for (const Bias& bias : biases) {
    std::size_t next = 0;
    for (const Block& block : bias.blocks) {
      std::vector<float>& log_ratios = biased_[block.plane];
      if (log_ratios.empty()) {
        const std::span<const float> given = evidence[block.plane];
        log_ratios.resize(block.grid.count());
        if (gpu_ && !given.empty() && gpu_->holds(given.data()))
          gpu_->copy(log_ratios, given);
        else
          std::ranges::copy(given, log_ratios.begin());
        evidence[block.plane] = log_ratios;
      }
      block.for_each([&](std::int64_t index) {
        overwritten += add_nats(log_ratios[index], bias.each.empty() ? bias.nats : bias.each[next++]);
      });
    }
  }
  for (int plane = 0; plane < std::ssize(evidence); plane++) engine_->set_evidence(plane, evidence[plane]);
  Summary summary = engine_->infer(options);
  summary.log_evidence += overwritten;
  return summary;
}

}  // namespace sg
