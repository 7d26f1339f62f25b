#pragma once

#include <string>

#include "compiler/check/load.h"
#include "runtime/inference/engine.h"
#include "tests/oracle/generator/cases.h"
#include "tests/oracle/oracle.h"

namespace sg::oracle {

constexpr double tight_tolerance = 1e-6;

inline InferOptions tight(bool wide_numbers = false) {
  return {.tolerance = tight_tolerance, .max_sweeps = 5000, .wide_numbers = wide_numbers};
}

/// On the device that SG_TEST_DEVICE names: cpu (the default), cuda, or simulated. All share one JIT.
Engine tested_engine(std::shared_ptr<const Model> model, const Extent& extent, EngineOptions options = {});

struct Outcome {
  Answer answer;
  Summary summary;
};

/// Source text taken through the whole compiler.
class Compiled {
 public:
  Compiled(std::shared_ptr<const Grammar> grammar, const Extent& extent, EngineOptions options = {});
  Compiled(const std::string& text, const Extent& extent, EngineOptions options = {})
      : Compiled(sgc::parse_grammar(text), extent, std::move(options)) {}

  [[nodiscard]] const Model& model() const { return engine_.model(); }
  Outcome infer(const Evidence& evidence, const InferOptions& options);

 private:
  Engine engine_;
  Evidence evidence_;
};

}  // namespace sg::oracle
