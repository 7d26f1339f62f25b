#include "tests/differential/compiled.h"

#include <cstdlib>

#include "compiler/codegen/jit.h"
#include "tests/differential/simulated_gpu.h"

namespace sg::oracle {
namespace {

std::string chosen_device() {
  const char* name = std::getenv("SG_TEST_DEVICE");
  return name != nullptr ? name : "cpu";
}

}  // namespace

Engine tested_engine(std::shared_ptr<const Model> model, const Extent& extent, EngineOptions options) {
  static const std::shared_ptr<KernelSource> kernels =
      chosen_device() == "simulated" ? simulated_gpu() : sgc::make_jit();
  if (chosen_device() != "cpu") options.device = Device::Cuda;
  return {std::move(model), extent, kernels, std::move(options)};
}

Compiled::Compiled(std::shared_ptr<const Grammar> grammar, const Extent& extent, EngineOptions options)
    : engine_(tested_engine(resolve(std::move(grammar)), extent, std::move(options))) {}

Outcome Compiled::infer(const Evidence& evidence, const InferOptions& options) {
  const int planes = static_cast<int>(model().planes.size());
  evidence_ = evidence;
  evidence_.resize(planes);
  for (int plane = 0; plane < planes; plane++) engine_.set_evidence(plane, evidence_[plane]);
  Outcome outcome;
  try {
    outcome.summary = engine_.infer(options);
  } catch (const ImpossibleEvidence&) {
    return {.answer = {.possible = false}, .summary = {.converged = true}};
  }
  outcome.answer.log_evidence = outcome.summary.log_evidence;
  for (int plane = 0; plane < planes; plane++) {
    const std::span<const float> marginal = engine_.marginal(plane);
    outcome.answer.marginals.insert(outcome.answer.marginals.end(), marginal.begin(), marginal.end());
  }
  return outcome;
}

}  // namespace sg::oracle
