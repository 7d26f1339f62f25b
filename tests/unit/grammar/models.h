#pragma once

#include <string>
#include <vector>

#include "compiler/check/load.h"
#include "runtime/grammar/model.h"

inline std::shared_ptr<const sg::Model> model_of(const std::string& text, const sg::Settings& settings = {}) {
  return sg::resolve(sgc::parse_grammar(text), settings);
}

inline std::string ids_of(const std::vector<sg::Problem>& problems) {
  std::string ids;
  for (const sg::Problem& problem : problems) ids.append(ids.empty() ? "" : " ").append(problem.id);
  return ids;
}
