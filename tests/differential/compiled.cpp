#include "tests/differential/compiled.h"

#include "compiler/codegen/jit.h"

namespace sg::oracle {
namespace {

std::shared_ptr<KernelSource> shared_jit() {
  static const std::shared_ptr<KernelSource> jit = sgc::make_jit();
  return jit;
}

}  // namespace

Compiled::Compiled(std::shared_ptr<const Grammar> grammar, const Extent& extent, EngineOptions options)
    : engine_(resolve(std::move(grammar)), extent, shared_jit(), std::move(options)) {}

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
