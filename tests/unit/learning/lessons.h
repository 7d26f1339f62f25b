#pragma once

#include <doctest/doctest.h>

#include "compiler/check/load.h"
#include "compiler/codegen/jit.h"
#include "runtime/learning/learner.h"

namespace sg::testing {

/// All tests share one, so that a grammar is compiled once.
inline std::shared_ptr<KernelSource> jit() {
  static const std::shared_ptr<KernelSource> shared = sgc::make_jit();
  return shared;
}

inline std::shared_ptr<const Model> model_of(const std::string& text, const Settings& settings = {}) {
  return resolve(sgc::parse_grammar(text), settings);
}

inline WeightsFile no_weights(const std::filesystem::path&) { throw Error("there are no weights"); }

/// A grammar with each `{TRUE|START}` replaced by one or the other.
inline std::string version(std::string text, bool truth) {
  for (std::size_t bar = 0; (bar = text.find('|')) != std::string::npos;) {
    const std::size_t open = text.rfind('{', bar);
    const std::size_t close = text.find('}', bar);
    text.replace(open, close + 1 - open,
                 truth ? text.substr(open + 1, bar - open - 1) : text.substr(bar + 1, close - bar - 1));
  }
  return text;
}

}  // namespace sg::testing

#define CHECK_NEAR(value, wanted, margin) CHECK_LE(std::abs((value) - (wanted)), margin)
