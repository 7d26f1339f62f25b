#pragma once

#include <algorithm>
#include <cmath>

#include "compiler/api/load.h"
#include "curves.h"
#include "tests/support/scratch.h"
#include "things.h"

namespace api = sg::api;
using Floats = std::vector<float>;

inline api::Grammar just_in_time(const std::string& name) {
  return api::Grammar(api::call<sg_grammar*>(sg_grammar_load, name.c_str()));
}

/// With the data model that parts.sg expects of its host: gain × sample + bias.
inline api::Grammar with_scaled(api::Grammar grammar) {
  grammar.add_data_model("scaled", {"gain"}, [](const sg_scoring& job) {
    for (std::int64_t i = 0; i < job.grid[0] * job.grid[1]; i++)
      job.log_ratios[i] = static_cast<float>(job.arguments[0].values[0] * job.image[i] + job.tables[0].values[0]);
  });
  return grammar;
}

inline Floats copy(std::span<const float> values) { return {values.begin(), values.end()}; }

inline Floats curve_image(const api::Size& size, std::uint64_t seed = 1) {
  api::Scene scene = curves::grammar().sample(size, seed);
  return copy(scene.image());
}

inline float largest_difference(std::span<const float> a, std::span<const float> b) {
  REQUIRE(a.size() == b.size());
  float largest = 0;
  for (std::size_t i = 0; i < a.size(); i++)
    if (const float difference = std::abs(a[i] - b[i]); !(difference <= largest)) largest = difference;
  return largest;
}

/// The code and the message of the error that the work throws.
inline std::string failure_of(const auto& work) {
  try {
    work();
  } catch (const api::Error& error) {
    return std::to_string(error.code()) + ": " + error.what();
  }
  return "no error";
}

#define CHECK_FAILS(expression, code, part)                              \
  do {                                                                   \
    const std::string failure = failure_of([&] { (void)(expression); }); \
    CHECK_MENTIONS(failure, (std::to_string(code) + ": ").c_str());      \
    CHECK_MENTIONS(failure, part);                                       \
  } while (false)
